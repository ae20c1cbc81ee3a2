package store

import (
	"errors"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/bus"
	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/aws/format/formattest"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local/awstest"
	"github.com/paraph/paraph/internal/webhook"
)

func TestStoredShapesMatchTheirFormats(t *testing.T) {
	formattest.Pin[Summary](t, format.Document) // a summary's type has all of a document's members, and its own
	formattest.Pin[[]audit.Entry](t, format.AuditEntries)
	formattest.Pin[bus.Change](t, format.Change)
	formattest.Pin[struct {
		entriesItem
		Joined document.Entries // what the parts make together
	}](t, format.Entries)
	formattest.Pin[Run](t, format.Run)
	formattest.Pin[indexed](t, format.Terms)
	formattest.Pin[bool](t, format.Posting)
	formattest.Pin[Walk](t, format.Walk)
	formattest.Pin[SealRecord](t, format.SealRecord)
	formattest.Pin[account.Account](t, format.Account)
	formattest.Pin[account.Member](t, format.Member)
	formattest.Pin[string](t, format.Address)
	formattest.Pin[account.Key](t, format.Key)
	formattest.Pin[webhook.Endpoints](t, format.Endpoints)
	formattest.Pin[webhook.Delivery](t, format.Delivery)
	formattest.Pin[Mail](t, format.Mail)
	formattest.Pin[LinkRequest](t, format.LinkRequest)
	formattest.Pin[Pass](t, format.Pass)
	formattest.Pin[Review](t, format.Review)
	formattest.Pin[consideration](t, format.Retention)
	formattest.Pin[receipt](t, format.Receipt)
	formattest.Pin[[]time.Time](t, format.Window)
	formattest.Pin[batch.Batch](t, format.Batch)
	formattest.Pin[Outline](t, format.BatchOutline)
	formattest.Pin[rowFailure](t, format.BatchFailure)
	formattest.Pin[Part](t, format.BatchRows)
}

func TestReadsAndRestoresJudgeAnItemByItsOwnKind(t *testing.T) {
	settings, cfg := awstest.Stack(t)
	s, ctx := New(cfg, settings.Table, nil, time.Now, 1), t.Context()
	check := func(name string, written int, want error) {
		k, data := key{name + "#1", name}, "{}"
		if k.kind() == format.Endpoints {
			data = "[]"
		}
		row := s.put(item{key: k, Format: written, Version: 1, Data: data}).action.Put.Item
		if _, err := s.client.PutItem(ctx, &dynamodb.PutItemInput{TableName: s.table, Item: row}); err != nil {
			t.Fatal(err)
		}
		if _, err := s.get(ctx, k, new(any)); !errors.Is(err, want) {
			t.Errorf("reading %s of format %d gives %v, want %v", name, written, err, want)
		}
		snapshot, err := s.Snapshot(ctx, settings.Table)
		if err := errors.Join(err, s.delete(ctx, k)); err != nil {
			t.Fatal(err)
		}
		if !errors.Is(snapshot.Unreadable, want) {
			t.Errorf("a snapshot with %s of format %d gives %v, want %v", name, written, snapshot.Unreadable, want)
		}
	}
	for name, kind := range itemKinds {
		check(name, kind.Current(), nil)
		check(name, kind.Current()+1, format.ErrLater)
	}
	check("UNKNOWN", 1, format.ErrLater)
}
