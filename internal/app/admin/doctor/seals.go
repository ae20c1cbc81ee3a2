package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
)

const sealedFilesCheck = "sealed files"

func (d doctor) sealedFiles(ctx context.Context) Finding {
	sealed, waiting, err := d.signedDocuments(ctx)
	if err != nil {
		return failed(err, seeBackups)
	}
	lost, err := d.Files.LostSeals(ctx, sealed)
	if err != nil {
		return failed(err, seeBackups)
	}
	var faults, remedies []string
	if len(lost) > 0 {
		faults = append(faults, "completed documents with no sealed file, or with a file of their evidence missing: "+some(lost))
		remedies = append(remedies, "Bring each back from a replica of the archive, with its version id. A test document's is an old version in the files bucket.")
	}
	if len(waiting) > 0 {
		faults = append(faults, "signed documents that still wait for their seal: "+some(waiting))
		remedies = append(remedies, "Search the logs for `sealing failed`, and correct the cause. Sealing is retried.")
	}
	if len(faults) > 0 {
		return wrong(strings.Join(faults, "; "), strings.Join(remedies, " "))
	}
	return ok("each completed document has its file (%d)", len(sealed))
}

// signedDocuments returns the sealed documents of all accounts, and the ids of those whose seal is failing or late.
func (d doctor) signedDocuments(ctx context.Context) (sealed []*document.Document, waiting []string, _ error) {
	accounts, err := d.Store.Accounts(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, a := range accounts {
		for _, mode := range []account.Mode{account.Live, account.Test} {
			documents, err := d.Store.Documents(ctx, a.ID, mode, "", 0)
			if err != nil {
				return nil, nil, err
			}
			for _, doc := range documents {
				if doc.Seal != nil {
					sealed = append(sealed, doc)
				} else if doc.AwaitsSeal() && (doc.SealTrouble != nil || d.Now().Sub(doc.EndedAt) > overdueAfter) {
					waiting = append(waiting, doc.ID)
				}
			}
		}
	}
	return sealed, waiting, nil
}

// some names as many ids as a person would follow up.
func some(ids []string) string {
	const most = 10
	if len(ids) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:most], ", "), len(ids)-most)
	}
	return strings.Join(ids, ", ")
}
