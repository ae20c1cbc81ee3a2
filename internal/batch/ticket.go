package batch

import (
	"strconv"
	"strings"
	"time"
)

// Ticket asks for one turn of a batch. It is good only while the batch has that due time, so of several equal tickets one is used,
// and batches take their turns in the order in which they became due.
func Ticket(id string, dueAt time.Time) string {
	return id + "@" + strconv.FormatInt(dueAt.UnixMicro(), 10)
}

// TicketID returns the id of a ticket's batch.
func TicketID(ticket string) string {
	id, _, _ := strings.Cut(ticket, "@")
	return id
}

// Ticket returns the one that is good now.
func (b *Batch) Ticket() string { return Ticket(b.ID, b.DueAt) }
