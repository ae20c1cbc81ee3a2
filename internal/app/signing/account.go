package signing

// AccountID says whose document the link is for, even if it has stopped working. It is empty if the document is unknown or gone.
func (l Link) AccountID() string {
	if l.visit == nil {
		return ""
	}
	return l.visit.Document.AccountID
}
