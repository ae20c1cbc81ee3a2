package dashboard

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/search"
	"github.com/paraph/paraph/internal/lang"
)

// namesInRow is how many signers a row names.
const namesInRow = 3

// listChoice is what someone has asked of the list of documents. Each member is empty if it does not narrow the list.
type listChoice struct {
	Words, Status string
	Mode          account.Mode
}

// path leads to a page of the list. from is a parameter's name and a cursor, or nothing for the newest page.
func (c listChoice) path(from ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(append([]string{"q", c.Words, "status", c.Status, "mode", string(c.Mode)}, from...), 2) {
		if pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	return (&url.URL{Path: home, RawQuery: query.Encode()}).String()
}

type documentList struct {
	listChoice
	Statuses, Modes []listLink
	Rows            []documentRow
	// Each is the path of another page, or empty. Further goes on with a search that has run out of time.
	Newest, Newer, Older, Further string
	MaxQuery                      int
	// Limit is set if nothing can be sent now.
	Limit *lang.Text
}

type listLink struct {
	Words   lang.Text
	Path    string
	Current bool
}

type documentRow struct {
	*document.Document
	Standing
	Progress document.Progress
	From     account.Person
	// Names are of the first signers, and Others counts the rest. If Waits, both are only of those on turn.
	Names  []string
	Others int
	Waits  bool
}

func listDocuments(q *request) error {
	query := q.r.URL.Query()
	list := &documentList{listChoice: listChoice{Words: strings.TrimSpace(query.Get("q"))}, MaxQuery: search.MaxQuery}
	asked := documents.Search{Modes: []account.Mode{account.Live, account.Test}, Cursor: query.Get("cursor"), Limit: pageSize}
	if mode := account.Mode(query.Get("mode")); slices.Contains(asked.Modes, mode) {
		list.Mode, asked.Modes = mode, []account.Mode{mode}
	}
	if newer := query.Get("newer"); newer != "" {
		asked.Cursor, asked.Backward = newer, true
	}
	var err error
	if asked.Statuses, err = search.ParseStatuses(query.Get("status")); err != nil {
		return err
	}
	list.Status, asked.ByOutcome = query.Get("status"), true
	if asked.Query, err = search.ParseQuery(list.Words); err != nil {
		return err
	}
	found, err := q.Documents.Search(q.ctx, q.by, asked)
	if err == nil && asked.Backward && found.Next == "" && len(found.Documents) < pageSize { // the newest page is a full one
		asked.Cursor, asked.Backward = "", false
		found, err = q.Documents.Search(q.ctx, q.by, asked)
	}
	if err != nil {
		return err
	}
	for _, d := range found.Documents {
		list.Rows = append(list.Rows, newDocumentRow(d, q.by.Account()))
	}
	list.addFilters(asked.Statuses)
	list.addPages(asked, found)
	if list.Limit, err = q.Documents.LimitReached(q.ctx, q.by, account.Live); err != nil {
		return err
	}
	q.rememberPlace(found.Documents)
	return q.show("documents", list)
}

func newDocumentRow(d *document.Document, owner *account.Account) documentRow {
	row := documentRow{Document: d, Progress: d.Progress(), From: cmp.Or(d.Sender, owner.Contact())}
	if by := d.SentBy(); d.SendRequested() {
		row.From = account.Person{Email: by.Email, Name: by.Name}
	}
	row.Standing = standingOf(d, row.Progress)
	onTurn := d.OnTurn()
	row.Waits = len(onTurn) > 0
	for i := range d.Signers {
		switch s := &d.Signers[i]; {
		case row.Waits && !slices.Contains(onTurn, s), s.Name == "" && s.Email == "":
		case len(row.Names) == namesInRow:
			row.Others++
		default:
			row.Names = append(row.Names, cmp.Or(s.Name, s.Email))
		}
	}
	return row
}

func (l *documentList) addFilters(chosen []document.Status) {
	choice := l.listChoice
	choice.Status = ""
	l.Statuses = []listLink{{lang.T("search.any_status"), choice.path(), len(chosen) == 0}}
	for _, status := range search.Statuses() {
		words := outcomeBadges[status].Words
		if status == document.Archived {
			words = lang.T("dashboard.status_badges.archived")
		}
		choice.Status = string(status)
		l.Statuses = append(l.Statuses, listLink{words, choice.path(), slices.Contains(chosen, status)})
	}
	choice = l.listChoice
	for _, mode := range []struct {
		account.Mode
		words lang.Text
	}{{"", lang.T("dashboard.all")}, {account.Live, lang.T("dashboard.live")}, {account.Test, lang.T("dashboard.test")}} {
		choice.Mode = mode.Mode
		l.Modes = append(l.Modes, listLink{mode.words, choice.path(), l.Mode == mode.Mode})
	}
}

func (l *documentList) addPages(asked documents.Search, found documents.Found) {
	link := func(name, cursor string) string {
		if cursor == "" {
			return ""
		}
		return l.path(name, cursor)
	}
	var first, last string
	if rows := found.Documents; len(rows) > 0 && asked.Cursor != "" {
		first, last = documents.Cursor(rows[0]), documents.Cursor(rows[len(rows)-1])
	}
	onward := &l.Older
	l.Newer, l.Older = link("newer", first), link("cursor", found.Next)
	if asked.Backward {
		onward = &l.Newer
		l.Newer, l.Older = link("newer", found.Next), link("cursor", last)
	}
	if l.Newer != "" || asked.Cursor != "" && len(found.Documents) == 0 {
		l.Newest = l.path()
	}
	if found.Unfinished {
		l.Further = *onward
	}
}
