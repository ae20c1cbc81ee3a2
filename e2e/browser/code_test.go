package browser

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	sestypes "github.com/aws/aws-sdk-go-v2/service/sesv2/types"
	"github.com/aws/smithy-go/middleware"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
)

// withMailVerdicts makes each mail wait for the next verdict: the mail service's refusal, or nil to send it.
func withMailVerdicts(verdicts <-chan error) local.Options {
	judge := middleware.InitializeMiddlewareFunc("mail verdicts",
		func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
			if _, isMail := in.Parameters.(*sesv2.SendEmailInput); isMail {
				if err := <-verdicts; err != nil {
					return middleware.InitializeOutput{}, middleware.Metadata{}, err
				}
			}
			return next.HandleInitialize(ctx, in)
		})
	return local.Options{ChangeAWS: func(_ string, cfg *aws.Config) {
		cfg.APIOptions = append(slices.Clone(cfg.APIOptions), func(s *middleware.Stack) error { return s.Initialize.Add(judge, middleware.After) })
	}}
}

func TestTheCodePageSaysWhatBecameOfEachRequest(t *testing.T) {
	t.Parallel()
	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		const onItsWay = "is on its way"
		verdicts := make(chan error, 1)
		defer close(verdicts)
		stack := rig.Own(t, withMailVerdicts(verdicts))
		doc := sendLeaseWith(stack.NewAccount().Live, rig.J{"verification": "email_code"}, leaseSigner("Tenant", leaseSignature(1)))
		link, address, b := doc.Link(0), doc.Signer(0, "email"), tab.Open(t, device)
		want := func(name, says string, promises, box bool) {
			t.Helper()
			b.WaitText(says)
			if text := b.Text("main"); strings.Contains(text, onItsWay) != promises || (b.Count("#enter:not([hidden])") == 1) != box {
				t.Errorf("%s: want a promise %v and a box %v:\n%s", name, promises, box, text)
			}
			b.Check("code-" + name)
		}
		b.Go(link.URL)
		b.Latency(200 * time.Millisecond)

		hang := b.HangRequest(http.MethodPost, "/code")
		b.DoubleClick("#send-code")
		hang.Wait()
		b.Pass(10 * time.Second)
		want("slow", "no answer yet", false, false)
		hang.Release()
		want("sent", onItsWay, true, true)
		verdicts <- &sestypes.MessageRejected{}
		stack.Settle()
		b.Pass(20 * time.Second)
		want("refused", "no code will arrive", false, false)
		rig.WantEventCount(t, doc, "signer.code_requested", 1)
		b.Reload()
		b.Click("#send-code")
		want("refused-too-soon", "You can ask for a new one in", false, false)

		german := tab.Open(t, narrowPhone, tab.Language("de-DE"))
		german.Go(link.URL)
		german.WaitText("wurde abgewiesen")
		german.Check("code-refused-german")
		german.Go("about:blank")

		stack.Pass(time.Minute)
		b.DropAnswer(http.MethodPost, "/code")
		b.Click("#send-code")
		b.WaitText(onItsWay)
		verdicts <- &sestypes.SendingPausedException{}
		stack.Settle()
		b.Pass(20 * time.Second)
		want("delayed", "We keep trying", false, true)
		b.Click("#resend-code")
		want("too-soon", "No new code was sent", false, true)

		verdicts <- nil
		stack.Pass(10 * time.Minute)
		code := stack.CodeIn(stack.AwaitMail(address, 1))
		stack.Settle()
		b.Pass(20 * time.Second)
		b.Wait(`document.querySelector("#code-trouble").textContent === ""`)
		b.Type("#code", rig.WrongCode(code)+tab.Enter)
		b.WaitText("Attempts left: 4")
		b.DoubleClick("#verify")

		b.DropAnswer(http.MethodPost, "/verify")
		b.Type("#code", code+tab.Enter)
		b.WaitText("Studio lease.pdf") // the cookie came before the answer broke off
		rig.WantEventCount(t, doc, "signer.code_rejected", 1)
	})
}
