package api

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/problem"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/program/services"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

func postCSV(template *rig.Template, key, content string) *rig.Response {
	return template.Owner.Do(http.MethodPost, template.Path+"/batches", content, "Idempotency-Key", key, "Content-Type", "text/csv", "Accept-Language", "en")
}

func TestABatchSendsEachRowOnceAndReportsTheValues(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	owner := stack.NewAccount().Live
	template := owner.Template("Lease", []string{"Tenant"}, rig.With(rig.Field("custom_text", 1, 72, 300), rig.J{"name": "flat"}))
	ada, bob := rig.Address("ada"), rig.Address("bob")

	owner.Do(http.MethodPost, template.Path+"/batches", template.Rows(1)).Refused(http.StatusBadRequest, "idempotency_key_required")
	owner.Post(template.Path+"/batches", template.Rows(0)).Refused(http.StatusUnprocessableEntity, "validation_error")
	postCSV(template, "bad", "email,flat\n"+ada+",1\nnobody,2\n").Refused(http.StatusUnprocessableEntity, "validation_error").
		Has("errors.0.loc", []any{"body", "rows", 3, "email"})
	owner.Post(template.Path+"/batches", rig.J{"rows": []rig.J{template.Use(), rig.With(template.Use(), rig.J{"values": rig.J{"floor": "1"}})}}).
		Refused(http.StatusUnprocessableEntity, "validation_error").Has("errors.0.loc", []any{"body", "rows", 1, "values", "floor"})
	owner.Get("/batches").Has("", []any{})

	file := "Email;Name;Flat\n" + ada + ";=Ada;1\n\n" + bob + ";Bob;2\n"
	id := postCSV(template, "good", file).Expect(http.StatusAccepted).Has("total", 2).Text("id")
	postCSV(template, "good", file).Expect(http.StatusAccepted).Has("id", id)
	sent := &rig.Batch{ID: id, Path: "/batches/" + id, Owner: owner}
	done := sent.Await("completed").Has("sent", 2, "failed", 0, "rows.0.row", 2, "rows.1.row", 4, "rows.1.error", nil)
	stack.AwaitMail(bob, 1)
	owner.Get("/documents").Has("2", nil)

	first := owner.Document(done.Text("rows.0.document_id"))
	link := first.Link(0)
	link.Submit(link.Entry("+1+1")).Expect(http.StatusOK)
	first.Await("signed")
	want := "\uFEFFrow,document_id,status,error,Tenant email,Tenant name,Tenant status,flat\r\n" +
		"2," + first.ID + ",signed,," + ada + ",'=Ada,signed,'+1+1\r\n" +
		"4," + done.Text("rows.1.document_id") + ",pending,," + bob + ",Bob,pending,\r\n"
	if got := string(owner.Get(sent.Path + "/results").Expect(http.StatusOK).Body); got != want {
		t.Errorf("the results are\n%s\nwant\n%s", got, want)
	}
}

// losing is the batch function, which loses its messages while lose is set.
type losing struct {
	lambda.Handler
	lose *atomic.Bool
}

func (l losing) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	if l.lose.Load() {
		return []byte(`{"batchItemFailures":[]}`), nil
	}
	return l.Handler.Invoke(ctx, payload)
}

// pausedBatches returns a stack whose batches go on only in a call of resume, after the given time.
func pausedBatches(t *testing.T, change func(*settings.Settings)) (stack *rig.Stack, resume func(time.Duration)) {
	var lose atomic.Bool
	lose.Store(true)
	stack = rig.Own(t, local.Options{NoSweeper: true, ChangeSettings: change, WrapHandler: func(function string, handler lambda.Handler) lambda.Handler {
		if function != topology.Batch {
			return handler
		}
		return losing{handler, &lose}
	}})
	return stack, func(after time.Duration) {
		stack.Settle()
		lose.Store(false)
		defer lose.Store(true)
		rig.Must(t, stack.MoveClock(after))
		rig.Must(t, stack.Sweep(t.Context()))
		stack.Settle()
	}
}

type unwatched struct{}

func (unwatched) Advance(int, int)   {}
func (unwatched) Fail(string, error) {}

func TestABatchIsHeldAtTheLimitAndOutlivesItsTemplate(t *testing.T) {
	t.Parallel()
	stack, resume := pausedBatches(t, func(s *settings.Settings) { s.PendingLimit = 4 })
	account := stack.NewAccount()
	owner, rows := account.Live, []rig.J{}
	template := owner.Template("Waiver", []string{"Guest"})
	owner.Post(template.Path+"/batches", template.Rows(5)).Refused(http.StatusConflict, "conflict")
	for i := range 4 {
		rows = append(rows, rig.J{"signers": []rig.J{{"email": fmt.Sprintf("guest%d@example.com", i)}}})
	}
	held, late := template.Batch(rig.J{"rows": rows}), []*rig.Document{}
	for range 3 {
		late = append(late, template.Send(template.Use()))
	}
	owner.Do(http.MethodDelete, template.Path, nil).Expect(http.StatusNoContent)
	resume(time.Minute)
	held.Read().Has("status", "held", "sent", 1, "failed", 0, "rows.1.status", "queued", "rows.1.document_id", nil)

	folder := t.TempDir()
	stored, err := stack.Backend().Store.AccountOf(t.Context(), account.Email)
	rig.Must(t, err)
	_, err = adminprogram.Exporter(stack.Backend(), unwatched{}).Run(t.Context(), stored, folder)
	rig.Must(t, err)
	exported, err := os.ReadFile(filepath.Join(folder, "batches.json"))
	if text := string(exported); err != nil || !strings.Contains(text, "guest3@") || strings.Contains(text, "guest0@") {
		t.Errorf("the export must have the queued rows only, and is %s, %v", text, err)
	}

	eraser := adminprogram.Eraser(stack.Backend(), t.Output())
	found, err := eraser.Find(t.Context(), "Guest1@example.com")
	if err != nil || len(found) != 1 || found[0].Status != "queued" || found[0].Account != account.Email {
		t.Fatalf("a queued row is found as %+v, %v", found, err)
	}
	_, err = eraser.Document(t.Context(), found[0].DocumentID)
	rig.Must(t, err)
	if found, err := eraser.Find(t.Context(), "guest1@example.com"); err != nil || len(found) > 0 {
		t.Errorf("an erased row is found as %+v, %v", found, err)
	}
	owner.Post(late[0].Path+"/cancel", rig.J{"reason": "Room"}).Expect(http.StatusOK)
	resume(time.Minute)
	held.Read().Has("status", "held", "sent", 2, "failed", 1, "rows.1.status", "failed", "rows.2.status", "sent")

	resume(batch.MaxHoldDays * 24 * time.Hour)
	held.Read().Has("status", "completed", "sent", 2, "failed", 2, "rows.3.error_code", "conflict")
	if n := stack.CountItems("ROWS#"); n > 0 || len(stack.MailsTo("guest1@example.com")) > 0 {
		t.Errorf("%d parts are left, or the erased row was mailed", n)
	}
	_, err = eraser.Account(t.Context(), account.Email)
	rig.Must(t, err)
	if n := stack.CountItems("BATCH#"); n > 0 {
		t.Errorf("erasing the account left %d items of its batch", n)
	}
}

func TestTheLargestBatchIsAcceptedAndCanBeStopped(t *testing.T) {
	t.Parallel()
	stack, resume := pausedBatches(t, nil)
	account := stack.NewAccount()
	owner := account.Live
	template := owner.Template("Waiver", []string{"Guest"})
	owner.Post(template.Path+"/batches", template.Rows(batch.MaxRows+1)).Refused(http.StatusUnprocessableEntity, "validation_error")
	body := template.Rows(batch.MaxRows)
	for _, row := range body["rows"].([]rig.J) {
		row["message"] = strings.Repeat("Please sign. ", 20) // which takes the body past the usual megabyte
	}
	large := template.Batch(body)
	owner.Post(large.Path+"/stop", nil).Expect(http.StatusOK).Has("status", "stopped", "sent", 0, "failed", batch.MaxRows)
	resume(time.Minute)
	large.Read().Has("rows.4999.row", batch.MaxRows, "rows.4999.status", "stopped")
	if lines := strings.Count(string(owner.Get(large.Path+"/results").Body), "\n"); lines != batch.MaxRows+1 {
		t.Errorf("the results have %d lines", lines)
	}
	owner.Get("/documents").Has("", []any{})
	if n := stack.CountItems("ROWS#"); n > 0 {
		t.Errorf("%d parts are left", n)
	}

	trial := account.Test.Template("Waiver", []string{"Guest"})
	account.Test.Post(trial.Path+"/batches", trial.Rows(51)).Refused(http.StatusUnprocessableEntity, "validation_error")
	account.Test.Post(trial.Path+"/batches", trial.Rows(50)).Refused(http.StatusTooManyRequests, "rate_limited")
}

func TestAPersonsBatchKeepsToTheQuotaAndAllShareTheMailRate(t *testing.T) {
	t.Parallel()
	stack, resume := pausedBatches(t, func(s *settings.Settings) { s.MailRate = 10 })
	ctx, account := t.Context(), stack.NewAccount()
	template := account.Live.Template("Waiver", []string{"Guest"})
	limited, err := stack.Admin().SetQuota(ctx, account.Email, new(3))
	rig.Must(t, err)
	start := func(n int) (*batch.Batch, error) {
		rows := make([]batch.Row, n)
		for i := range rows {
			rows[i] = batch.Row{Number: i + 1, Use: document.Use{Signers: []document.RoleSigner{{Email: uuid.NewString() + "@example.com"}}}}
		}
		return services.Batches(stack.Backend()).Create(ctx, access.Owner(limited, access.Origin{}), template.ID, rows)
	}
	if _, err := start(4); !problem.Is(err, problem.QuotaExceeded) {
		t.Errorf("a batch past the quota gives %v", err)
	}
	for range 2 {
		_, err := start(2)
		rig.Must(t, err)
	}
	began := stack.Now()
	resume(0)
	var batches []struct {
		Status       string
		Sent, Failed int
	}
	account.Live.Get("/batches").Into(&batches)
	if a, b := batches[0], batches[1]; a.Sent+b.Sent != 3 || a.Failed+b.Failed != 1 || a.Status != "completed" || b.Status != "completed" {
		t.Errorf("two batches of two under a quota of three are %+v", batches)
	}
	last, err := time.Parse(time.RFC3339, account.Live.Get("/documents").Text("0.created_at"))
	if spaced := 2 * 200 * time.Millisecond; err != nil || last.Sub(began) < spaced {
		t.Errorf("at five mails a second, the third document came after %s, %v", last.Sub(began), err)
	}
}
