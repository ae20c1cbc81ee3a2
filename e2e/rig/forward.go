package rig

import "net/http"

// Forward hands the signer's turn to someone else.
func (l Link) Forward(email, name string) *Response {
	l.t.Helper()
	return Request(l.t, http.MethodPost, l.URL+"/forward", J{"email": email, "name": name}, "Accept-Language", "en")
}

// Approve submits all that an approver gives.
func (l Link) Approve() *Response {
	l.t.Helper()
	return l.Submit(J{"consent": true})
}
