package dashboard

import (
	"slices"
	"time"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
)

const (
	// placeCookie holds the page of the list that was shown last. Unlike a parameter, it lasts through a document's forms.
	placeCookie = "place"
	placeLife   = 2 * time.Hour
)

// listPlace is a page of the list, and the starts of its documents' ids.
type listPlace struct {
	Query string   `json:"query"`
	IDs   []string `json:"ids"`
}

func shortID(id string) string { return id[:min(len(id), 8)] }

func (q *request) rememberPlace(shown []*document.Document) {
	place := listPlace{Query: q.r.URL.Query().Encode()}
	for _, d := range shown {
		place.IDs = append(place.IDs, shortID(d.ID))
	}
	q.setValue(placeCookie, place, placeLife)
}

// listWith returns the path of the page that a document was opened from, and whether there is one. If not, it is the newest page.
func (q *request) listWith(id string) (string, bool) {
	var place listPlace
	if !q.value(placeCookie, &place) || !slices.Contains(place.IDs, shortID(id)) {
		return home, false
	}
	if place.Query == "" {
		return home, true
	}
	return home + "?" + place.Query, true
}

// backLink leads from a document to its row.
func (q *request) backLink(id string) listLink {
	path, listed := q.listWith(id)
	link := listLink{Words: lang.T("dashboard.all_documents"), Path: path}
	if path != home {
		link.Words = lang.T("search.back")
	}
	if listed {
		link.Path += "#row-" + id
	}
	return link
}
