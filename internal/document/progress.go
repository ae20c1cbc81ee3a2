package document

// Progress counts a document's signers.
type Progress struct {
	Signers int `json:"signers"`
	Signed  int `json:"signed"`
	Expired int `json:"expired,omitempty"`
	// Unreached is how many of those on turn have trouble with their mail.
	Unreached int `json:"unreached,omitempty"`
	// Approvers is how many of the signers only approve, and Forwarded how many were handed their turn by someone else.
	Approvers int `json:"approvers,omitempty"`
	Forwarded int `json:"forwarded,omitempty"`
	// InPerson is how many take part in person, and AwaitHost how many of those are on turn.
	InPerson  int `json:"in_person,omitempty"`
	AwaitHost int `json:"await_host,omitempty"`
}

// Progress returns how far signing has come.
func (d *Document) Progress() Progress {
	p := Progress{Signers: len(d.Signers)}
	for _, s := range d.Signers {
		switch {
		case s.Status == HasSigned:
			p.Signed++
		case s.Status == HasExpired:
			p.Expired++
		case s.Status == Awaited && s.MailTrouble != nil && s.MailTrouble.Cause != MarkedAsSpam: // that mail did arrive
			p.Unreached++
		}
		if s.Approves() {
			p.Approvers++
		}
		if len(s.Forwards) > 0 {
			p.Forwarded++
		}
		if s.Delivery == InPerson {
			p.InPerson++
		}
	}
	for _, s := range d.OnTurn() {
		if s.Delivery == InPerson {
			p.AwaitHost++
		}
	}
	return p
}
