package store

import (
	"fmt"
	"strings"

	"github.com/paraph/paraph/internal/aws/format"
)

// itemKinds gives an item's kind by the start of its sort key.
var itemKinds = map[string]format.Kind{
	"DOC": format.Document, "AUDIT": format.AuditEntries, "OUTBOX": format.Change, "RUN": format.Run, "SEAL": format.SealRecord,
	"ACCOUNT": format.Account, "ADDRESS": format.Address, "KEY": format.Key, "LOGIN": format.Pass, "SESSION": format.Pass,
	"ENDPOINTS": format.Endpoints, "DELIVERY": format.Delivery, "MAIL": format.Mail, "RECEIPT": format.Receipt,
	"TESTS": format.Window, "LOGINS": format.Window, "PENDING": format.Counter, "QUOTA": format.Counter, "RATE": format.Counter,
	"ENTRIES": format.Entries, "REVIEW": format.Review, "RETENTION": format.Retention, "WALK": format.Walk,
	"MEMBER": format.Member, "MEMBERSHIP": format.Address,
	"TERMS": format.Terms, "TERM": format.Posting,
	"LINKREQUEST": format.LinkRequest, "LINKLIMIT": format.Window,
	"BATCH": format.Batch, "OUTLINE": format.BatchOutline, "FAILURE": format.BatchFailure, "ROWS": format.BatchRows, "PACE": format.Window,
}

func (k key) kind() format.Kind {
	name, _, _ := strings.Cut(k.SK, "#")
	return itemKinds[name]
}

// currentFormat panics on an item that has no kind, which is a fault in the program.
func (k key) currentFormat() int {
	if k.kind() == 0 {
		panic(fmt.Sprintf("store: the item %s is missing from itemKinds", k.SK))
	}
	return k.kind().Current()
}

// checkFormat is open for a caller who needs no value.
func (it item) checkFormat() error { return it.failed("read", it.kind().Check(it.Format)) }

// open decodes the item's value.
func (it item) open(value any) error {
	return it.failed("read", it.kind().Decode(it.Format, []byte(it.Data), value))
}

// openSummary decodes what a list holds of the item.
func (it item) openSummary(value any) error {
	return it.failed("list", it.kind().DecodeLabelled([]byte(it.Summary), value))
}
