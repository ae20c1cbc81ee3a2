package runtime

import "net/http"

func (l *lab) templates() {
	id := l.call("create-template", http.StatusCreated).Has("name", "Sale", "fields.1.role", "Seller").Text("id")
	l.real[templateID] = id
	l.call("replace-template", http.StatusOK).Has("id", id)
	l.call("get-template", http.StatusOK).Has("name", "Resale")
	l.call("list-templates", http.StatusOK).Has("0.id", id, "1", nil)
	l.call("send-template", http.StatusAccepted).Has("status", "pending", "signers.0.email", "next.buyer@example.com")
	l.call("delete-template", http.StatusNoContent)
	l.owner.Live.Get("/templates/" + id).Expect(http.StatusNotFound)
}
