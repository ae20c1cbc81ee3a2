package rig

import (
	"net/http"
	"regexp"
)

// PublicLink gives the template a link, with a new address in each role but the first, and returns its URL.
func (t *Template) PublicLink() string {
	t.Owner.t.Helper()
	return t.Owner.Post(t.Path+"/link", J{"signers": t.Use()["signers"].([]J)[1:]}).Expect(http.StatusCreated).Text("url")
}

var confirmPattern = regexp.MustCompile(`https?://\S+/public/confirm/[\w-]+`)

// ConfirmationIn returns the link in the mail that proves a visitor's address.
func (s *Stack) ConfirmationIn(mail Mail) string {
	s.t.Helper()
	url := confirmPattern.FindString(mail.Text)
	if url == "" {
		s.t.Fatalf("there is no link to go on from in %q", mail.Text)
	}
	return url
}
