package dashboard

func downloadAttachment(q *request) error {
	return q.sendTo(q.Documents.AttachmentURL(q.ctx, q.by, q.id("id"), q.id("field")))
}

func (d *dashboard) attachmentRoutes() {
	d.private("GET /app/documents/{id}/fields/{field}/file", downloadAttachment)
}
