package api

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
)

func envelopeTo(name, email string, members rig.J) rig.J {
	envelope := rig.With(rig.Envelope(1), members)
	signer := envelope["signers"].([]rig.J)[0]
	signer["name"], signer["email"], signer["allow_forwarding"] = name, email, true
	return envelope
}

// droppingHandler loses its messages while told to.
type droppingHandler struct {
	lambda.Handler
	drop *atomic.Bool
}

func (h droppingHandler) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	if h.drop.Load() {
		return []byte("{}"), nil
	}
	return h.Handler.Invoke(ctx, payload)
}

func TestSearchCombinesItsFiltersAndFollowsEveryChange(t *testing.T) {
	t.Parallel()
	var tap rig.TableTap
	var drop atomic.Bool
	options := tap.On(topology.SearchIndex)
	options.NoSweeper = true
	options.WrapHandler = func(function string, handler lambda.Handler) lambda.Handler {
		if function == topology.SearchIndex {
			return droppingHandler{handler, &drop}
		}
		return handler
	}
	stack := rig.Own(t, options)
	stack.UseIndex()
	owner := stack.NewAccount()
	api := owner.Live
	lease := api.Pending(envelopeTo("Jürgen Groß", "jg@example.com", rig.J{"subject": "Lease for Elm Street", "metadata": rig.J{"order": "7", "a[b]": "x y"}}))
	offer := api.CreateAndSend(envelopeTo("山田太郎", "ajg@example.com", rig.J{"filename": "Offer_2027.pdf", "metadata": rig.J{"order": "70"}}))
	draft := api.Draft("Elm.pdf")
	inTest := owner.Test.Draft("Elm.pdf")
	stack.NewAccount().Live.Draft("Elm.pdf")
	created := url.QueryEscape(offer.Read().Text("created_at"))
	owner.Test.AwaitFound("q=elm", inTest)
	for query, want := range map[string][]*rig.Document{
		"q=elm":                      {draft, lease},
		"q=GROSS+j+street":           {lease},
		"q=jg@example.com":           {lease},
		"q=" + url.QueryEscape("太郎"): {offer},
		"q=2027&status=draft":        {offer},
		"q=+&status=":                {draft, offer, lease},
		"status=signed,+Pending":     {lease},
		"metadata[order]=7":          {lease},
		"metadata[order]=70&q=elm":   nil,
		"created_after=" + created:   {draft},
		"created_before=" + created:  {lease},
		"created_after=2001-02-03T04:05:06+07:00&created_before=9999-12-31&q=e&status=pending&metadata[order]=7&metadata[a[b]]=x+y": {lease},
	} {
		api.AwaitFound(query, want...)
	}
	first := api.Get("/documents?q=elm&limit=1").Has("0.id", draft.ID)
	next := regexp.MustCompile(`/documents\?[^>]+`).FindString(first.Header.Get("Link"))
	if link := api.Get(next).Has("0.id", lease.ID).Header.Get("Link"); link != "" {
		t.Errorf("the last page links to %s", link)
	}
	for _, query := range []string{
		"status=done", "created_after=yesterday", "created_before=2027-02-30", "metadata=7", "metadata.order=7", "metadata[]=7",
		"metadata[a]=1&metadata[a]=2", "q=a&cursor=x", "q=a&limit=0", "q=" + strings.Repeat("a", 501), "createdAfter=2027-01-01",
	} {
		api.Get("/documents?"+query).Refused(http.StatusUnprocessableEntity, "validation_error")
	}

	rig.CorrectSigner(lease, 0, rig.J{"name": "Łukasz Nowak", "email": "ln@example.com"}).Expect(http.StatusOK)
	api.AwaitFound("q=lukasz", lease)
	api.AwaitFound("q=jurgen")
	lease.Link(0).Forward("sob@example.com", "Seán O’Brien").Expect(http.StatusOK)
	api.AwaitFound("q=o'brien", lease)
	api.AwaitFound("q=ln@example.com")
	stack.Settle()
	if calls := tap.Record(func() { lease.SignAll().Sealed(); stack.Settle() }); len(calls) > 0 {
		t.Errorf("signing made the index function call %v", calls)
	}
	api.AwaitFound("q=sean&status=signed", lease)

	drop.Store(true)
	api.Post(draft.Path+"/signers", rig.J{"email": "zoe@example.com", "name": "Zoë"}).Expect(http.StatusCreated)
	stack.Settle()
	if found := api.Found("q=zoe"); len(found) > 0 {
		t.Fatal("the search does not go through the index")
	}
	drop.Store(false)
	stack.Pass(2 * time.Minute)
	rig.Must(t, stack.Sweep(t.Context()))
	api.AwaitFound("q=zoe", draft)

	source := api.Ready(rig.With(rig.Envelope(1), rig.J{"filename": "Blueprint.pdf"}), pdftest.Simple(1))
	template := source.SaveAsTemplate("Blueprint", "Tenant")
	api.Do(http.MethodDelete, source.Path, nil).Expect(http.StatusNoContent)
	api.AwaitFound("q=blueprint", template.Send(template.Use()))
	stack.Settle()
	if left := slices.Concat(stack.Remains(source.ID), stack.Remains(template.ID)); slices.ContainsFunc(left, func(key string) bool { return strings.Contains(key, "TERM") }) {
		t.Errorf("a deleted document or a template is in the index: %v", left)
	}
}
