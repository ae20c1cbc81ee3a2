package publiclinks

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	sestypes "github.com/aws/aws-sdk-go-v2/service/sesv2/types"
	"github.com/aws/smithy-go/middleware"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/settings"
)

func TestLimitsByAddressAndByLink(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{})
	owner := stack.NewAccount()
	links := make([]string, 3)
	for i := range links {
		links[i] = owner.Live.Template("Waiver", []string{"Guest"}).PublicLink()
	}
	spellings := []string{"ada@example.com", "ADA@example.com", "ada+1@example.com", "a.da@example.com", "ada+2@EXAMPLE.com"}
	for _, link := range links[:2] {
		for _, email := range spellings {
			ask(t, link, email).Expect(http.StatusAccepted)
		}
		page := submit(t, link, url.Values{"name": {"Ada"}, "email": {"ada+3@example.com"}}).Expect(http.StatusTooManyRequests)
		rig.WantOnPage(t, page, "No mail was sent.", "24 hours", `value="Ada"`)
	}
	if r := ask(t, links[2], "ada@example.com").Refused(http.StatusTooManyRequests, "rate_limited"); r.Header.Get("Retry-After") == "" {
		t.Error("the refusal does not say how long to wait")
	}
	stack.Settle()
	rig.WantMailCount(t, stack, "ada+3@example.com", 0)

	// Test links have the same limits, and spare this test the mails.
	link := owner.Test.Template("Waiver", []string{"Guest"}).PublicLink()
	for i := range 100 {
		ask(t, link, fmt.Sprintf("visitor-%d@example.com", i)).Expect(http.StatusAccepted)
	}
	ask(t, link, "one-more@example.com").Refused(http.StatusTooManyRequests, "rate_limited")
	stack.Pass(time.Hour)
	for range 4 {
		confirm(t, ask(t, link, "ada@example.com").Text("confirm_url")).Expect(http.StatusOK)
	}
	stack.Pass(rig.Day)
	fifth, sixth := ask(t, link, "ada@example.com").Text("confirm_url"), ask(t, link, "ada+6@example.com").Text("confirm_url")
	confirm(t, fifth).Expect(http.StatusOK)
	confirm(t, fifth).Expect(http.StatusOK)
	confirm(t, sixth).Refused(http.StatusTooManyRequests, "rate_limited")
	ask(t, link, "ada@example.com").Refused(http.StatusTooManyRequests, "rate_limited")
}

func TestWhatVisitorsLeaveEndsByItselfAndIsErased(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.PendingLimit = 5 }})
	owner := stack.NewAccount()
	template := owner.Live.Template("Waiver", []string{"Guest", "Host"})
	link := template.PublicLink()
	unused, used := mailed(t, stack, link), mailed(t, stack, link)
	abandoned := owner.Live.Document(confirm(t, used).Text("document_id"))
	made := confirm(t, mailed(t, stack, link))
	stack.LinkIn(made.Text("signing_url")).Sign("Ada").Expect(http.StatusOK)
	for range 2 {
		confirm(t, mailed(t, stack, link)).Expect(http.StatusOK)
	}
	confirm(t, unused).Refused(http.StatusConflict, "conflict")
	template.Send(template.Use())

	stack.Pass(rig.Day)
	rig.WantOnPage(t, open(t, unused).Expect(http.StatusGone), "This link has expired", link)
	confirm(t, unused).Refused(http.StatusGone, "link_expired")
	open(t, used).Expect(http.StatusSeeOther)

	stack.Pass(6 * rig.Day)
	abandoned.Await("cancelled")
	owner.Live.Document(made.Text("document_id")).Read().Has("status", "pending")
	open(t, used).Expect(http.StatusGone)
	rig.Eventually(t, "the link has room again", func() bool { return open(t, link).Status == http.StatusOK })

	mailed(t, stack, link)
	stack.Settle()
	_, err := adminprogram.Eraser(stack.Backend(), io.Discard).Account(t.Context(), owner.Email)
	rig.Must(t, err)
	if requests, remains := stack.CountItems("LINKREQUEST#"), stack.CountItems("LINKLIMIT#")-stack.CountItems("LINKLIMIT##"); requests+remains > 0 {
		t.Errorf("%d requests and %d counts outlive the account", requests, remains)
	}
	open(t, link).Expect(http.StatusNotFound)
}

func TestThePageSaysWhatBecameOfTheMail(t *testing.T) {
	t.Parallel()
	var fault atomic.Pointer[error]
	failing := middleware.InitializeMiddlewareFunc("failing mail",
		func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
			if _, isMail := in.Parameters.(*sesv2.SendEmailInput); isMail && fault.Load() != nil {
				return middleware.InitializeOutput{}, middleware.Metadata{}, *fault.Load()
			}
			return next.HandleInitialize(ctx, in)
		})
	stack := rig.Own(t, local.Options{ChangeAWS: func(_ string, cfg *aws.Config) {
		cfg.APIOptions = append(slices.Clone(cfg.APIOptions), func(s *middleware.Stack) error { return s.Initialize.Add(failing, middleware.After) })
	}})
	link := stack.NewAccount().Live.Template("Waiver", []string{"Guest"}).PublicLink()
	for says, cause := range map[string]*error{
		"We have sent the link":  nil,
		"We keep trying":         new(error(&sestypes.TooManyRequestsException{})),
		"could not be delivered": new(error(&sestypes.MessageRejected{})),
	} {
		fault.Store(cause)
		status := ask(t, link, rig.Address("visitor")).Expect(http.StatusAccepted).Text("status_url")
		rig.Eventually(t, "the mail has been tried", func() bool { return open(t, status).Header.Get("Refresh") == "" })
		rig.WantOnPage(t, open(t, status), says)
	}
}
