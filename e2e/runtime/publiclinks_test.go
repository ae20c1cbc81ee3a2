package runtime

import (
	"net/http"
	"path"
)

const publicToken = "YOUR_PUBLIC_LINK_TOKEN"

func (l *lab) publicLink() {
	l.real[templateID] = l.doc.SaveAsTemplate("Sale", "Buyer", "Seller").ID
	url := l.call("create-public-link", http.StatusCreated).Text("url")
	l.call("get-public-link", http.StatusOK).Has("url", url, "signers.0.role", "Seller")
	l.real[publicToken] = path.Base(url)
	l.content(l.call("public-page", http.StatusOK), "text/html", "Sale")
	l.call("delete-public-link", http.StatusNoContent)
	l.call("public-page", http.StatusNotFound)
}
