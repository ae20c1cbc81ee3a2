package api

import (
	"net/http"

	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/app/documents"
)

func attachmentOperation() operation {
	return define(about{
		name: "download-attachment", summary: "Download the file in an attachment field", needs: access.ReadDocuments, statuses: []int{http.StatusOK},
		description: "A PDF, JPEG or PNG that has passed the malware scan. 404 until the field's signer has signed, and if they attached nothing. " +
			"500 if the stored file does not have its recorded hash.",
	}, downloadAttachment, showAttachment)
}

func downloadAttachment(c *call, _ nothing) (documents.AttachedFile, error) {
	return c.Documents.Attachment(c.ctx, c.by, c.documentID(), c.ids["field_id"])
}

func showAttachment(c *call, file documents.AttachedFile, r *reply) (attachedFile, error) {
	r.Header.Set("Content-Type", file.ContentType)
	return showFile[attachedFile](c, file.File, r)
}
