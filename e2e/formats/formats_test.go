package formats

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/topology"
)

func TestMain(m *testing.M) { rig.Main(m) }

// revived is a new stack that holds a dump.
type revived struct {
	*dump
	t        *testing.T
	stack    *rig.Stack
	owner    *rig.Caller
	receiver *rig.Receiver
}

func TestWhatAnEarlierReleaseLeftIsReadAndFinished(t *testing.T) {
	for _, d := range readDumps(t) {
		t.Run(filepath.Base(d.dir), func(t *testing.T) {
			var queues tap
			// Without the sweeper, only the dump's own messages and execution can move its work on.
			stack := rig.Own(t, local.Options{
				StartAt: d.About.At, NoSweeper: true, AllowLocalWebhooks: true, StandIns: queues.before(topology.Scan),
			})
			r := revived{d, t, stack, stack.Caller(d.About.LiveKey), rig.NewReceiver(t)}
			// Loading an object causes an S3 event in today's form, which must not do the old one's work.
			queues.hold(stack, topology.Scan)
			d.load(t, stack, r.receiver.URL)
			ca := certifyForever(t, stack)
			stack.Settle()
			queues.hold(stack)

			r.readsAsBefore()
			r.worksOffItsQueues()
			r.keepsItsSession()
			r.sealsThePendingDocument(ca)
			r.leavesNothingUndone()
			r.finishesWhatCameOfTemplates()
			r.deletesByARetentionSetNow()
		})
	}
}

// wantAtLeast compares JSON values. A later release can add members.
func wantAtLeast(t *testing.T, where string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case rig.J:
		members, _ := got.(rig.J)
		for name := range want {
			wantAtLeast(t, where+"."+name, members[name], want[name])
		}
	case []any:
		list, _ := got.([]any)
		wantAtLeast(t, where+".length", len(list), len(want))
		for i := range min(len(list), len(want)) {
			wantAtLeast(t, fmt.Sprint(where, ".", i), list[i], want[i])
		}
	default:
		if got != want {
			t.Errorf("%s is %v, want %v", where, got, want)
		}
	}
}

func (r revived) readsAsBefore() {
	r.Answers["/webhooks"].([]any)[0].(rig.J)["url"] = r.receiver.URL
	for path, want := range r.Answers {
		wantAtLeast(r.t, path, r.owner.Get(path).Expect(http.StatusOK).Get(""), want)
	}
	if r.About.Failed != "" {
		wantAtLeast(r.t, "the failure in German", r.failureInGerman(r.owner), r.About.FailureInGerman)
	}
	var answer rig.J
	rig.Must(r.t, json.Unmarshal([]byte(r.About.Answer), &answer))
	delete(answer, "upload_url") // signed afresh once it has run out
	replayed := r.createAndSend(r.owner)
	wantAtLeast(r.t, "the replay", replayed.Get(""), answer)
	wantAtLeast(r.t, "Idempotent-Replayed", replayed.Header.Get("Idempotent-Replayed"), "true")

	wantAtLeast(r.t, "the old seal's hash", files.Hash(r.owner.Document(r.About.Sealed).Sealed()), r.About.SealedSum)
	rig.Request(r.t, http.MethodPost, r.stack.BaseURL+"/verify", rig.J{"sha256": r.About.SealedSum}).Has("sealed", true, "mode", "live")
	r.givesAnOldSignerTheCertificate()
	tester := r.stack.Caller(r.About.TestKey)
	tester.Document(r.About.TestDraft).Read().Has("status", "draft")
	// This reads the old counter of test documents, and the old record of the test certificate.
	tester.CreateAndSend(rig.Envelope(1))
}

func (r revived) givesAnOldSignerTheCertificate() {
	d, err := r.stack.Backend().Store.Document(r.t.Context(), store.System, r.About.Sealed)
	rig.Must(r.t, err)
	link, err := r.stack.Backend().Links.Signing(r.t.Context(), d, &d.Signers[0])
	rig.Must(r.t, err)
	answer := rig.Request(r.t, http.MethodGet, link+"/certificate", nil)
	if to := answer.Header.Get("Location"); to != "" { // the sweeper has not stored one yet
		answer = rig.Request(r.t, http.MethodGet, to, nil)
	}
	if text := pdftest.ExtractText(r.t, answer.Expect(http.StatusOK).Body); !strings.Contains(text, d.Signers[0].Email) {
		r.t.Errorf("the old document's certificate reads %q", text)
	}
}

func (r revived) worksOffItsQueues() {
	for function, bodies := range r.Messages {
		for _, body := range bodies {
			_, err := sqs.NewFromConfig(r.stack.Backend().AWS).SendMessage(r.t.Context(), &sqs.SendMessageInput{
				QueueUrl: new(r.stack.Settings.QueueURLPrefix + function), MessageBody: new(string(body)),
			})
			rig.Must(r.t, err)
		}
	}
	r.owner.Document(r.About.Preparing).Prepared().Has("status", "draft", "page_count", 3)
	invitation := r.stack.LinkIn(r.stack.AwaitMail(secondSigner, 1).Text)
	wantAtLeast(r.t, "the mailed link", invitation.URL, r.stack.BaseURL+r.About.SigningPath)
}

// keepsItsSession logs in through the mail that was waiting, and then puts the old session into the new cookie. It is an admin's.
func (r revived) keepsItsSession() {
	link := regexp.MustCompile(`http\S+/app/login/\w+`).FindString(r.stack.AwaitMail(local.Owner, 1).Text)
	cookie := rig.Request(r.t, http.MethodPost, link, nil).Expect(http.StatusSeeOther).Header.Get("Set-Cookie")
	name, _, _ := strings.Cut(cookie, "=")
	rig.Request(r.t, http.MethodGet, r.stack.BaseURL+"/app/members", nil, "Cookie", name+"="+r.About.Session).Expect(http.StatusOK)
}

// resume repeats the execution's first and latest step, and starts it again under its name, with the state that it had.
func (r revived) resume(machine *sfn.Client) (arn *string) {
	var step struct{ Plan json.RawMessage }
	for _, payload := range r.Steps {
		plan, err := r.stack.Invoke(r.t.Context(), topology.WorkflowStep, payload)
		rig.Must(r.t, err)
		rig.Answered(r.t, "step", http.StatusOK, nil, plan).Has("document_id", r.About.Pending, "next", "wait")
		rig.Must(r.t, json.Unmarshal(payload, &step))
	}
	out, err := machine.StartExecution(r.t.Context(), &sfn.StartExecutionInput{
		StateMachineArn: &r.stack.Settings.StateMachineARN, Name: new(r.About.Pending + "-1"), Input: new(string(step.Plan)),
	})
	rig.Must(r.t, err)
	r.stack.Settle()
	return out.ExecutionArn
}

func (r revived) sealsThePendingDocument(ca []byte) {
	machine := sfn.NewFromConfig(r.stack.Backend().AWS)
	arn := r.resume(machine)
	r.stack.LinkIn(r.stack.BaseURL + r.About.SigningPath).Sign("Seller Ωμέγα").Expect(http.StatusOK)
	sealed := r.owner.Document(r.About.Pending).Sealed()
	if verdict := pdftest.PyHanko(r.t, sealed, ca); !verdict.Accepted {
		r.t.Errorf("pyHanko rejects the seal: %+v", verdict)
	}
	text := strings.Join(strings.Fields(pdftest.ExtractText(r.t, sealed)), " ")
	for _, mark := range []string{"Buyer Żółć", "Noted before", "Seller Ωμέγα"} {
		if !strings.Contains(text, mark) {
			r.t.Errorf("the sealed file lacks %q: %q", mark, text)
		}
	}
	if images := pdftest.Run(r.t, "pdfimages", "-list", pdftest.Save(r.t, sealed)); !regexp.MustCompile(`image +480 +160`).Match(images) {
		r.t.Errorf("the sealed file lacks the drawn mark:\n%s", images)
	}
	rig.Eventually(r.t, "the old execution to succeed", func() bool {
		out, err := machine.DescribeExecution(r.t.Context(), &sfn.DescribeExecutionInput{ExecutionArn: arn})
		rig.Must(r.t, err)
		return out.Status == "SUCCEEDED"
	})
	run, err := r.stack.Backend().Store.Run(r.t.Context(), r.About.Pending)
	rig.Must(r.t, err)
	wantAtLeast(r.t, "the generation that sealed", run.Generation, 1)
}

func (r revived) leavesNothingUndone() {
	r.stack.Pass(10 * time.Minute)
	rig.Must(r.t, r.stack.Sweep(r.t.Context()))
	for _, delivery := range r.Answers[r.About.WebhookPath+"/deliveries"].([]any) {
		id := delivery.(rig.J)["event_id"]
		rig.Eventually(r.t, fmt.Sprint("the retry of event ", id), func() bool {
			for _, request := range r.receiver.Received() {
				if request.Header.Get("Svc-Event-Id") == id && request.SignedWith(r.About.WebhookSecret) {
					return true
				}
			}
			return false
		})
	}
	r.stack.Settle()
	for _, id := range []string{r.About.Pending, r.About.Sealed, r.About.Preparing} {
		var trail []audit.Entry
		r.owner.Get("/documents/" + id + "/audit").Expect(http.StatusOK).Into(&trail)
		rig.Must(r.t, audit.Verify(trail))
		if remains := fmt.Sprint(r.stack.Remains(id)); strings.Contains(remains, "OUTBOX") {
			r.t.Errorf("a change is still unacknowledged: %s", remains)
		}
	}
}

func TestDumpsHoldEveryDocumentedKindOfItemAndShapeOfMessage(t *testing.T) {
	held := map[string]bool{}
	for _, d := range readDumps(t) {
		for _, item := range d.Items {
			pk, _, _ := strings.Cut(item["pk"].(string), "#")
			sk, _, _ := strings.Cut(item["sk"].(string), "#")
			held[pk+" "+sk] = true
		}
		for _, bodies := range d.Messages {
			for _, body := range bodies {
				var members rig.J
				rig.Must(t, json.Unmarshal(body, &members))
				for name := range members {
					held["message with "+name] = true
				}
			}
		}
	}
	for _, kind := range append(documentedKinds(t), "message with detail", "message with due", "message with Records") {
		if !held[kind] {
			t.Errorf("no dump holds a %s: add one with -write", kind)
		}
	}
}

// documentedKinds reads the table of items. A row has one pk for all its sks, or one for each.
func documentedKinds(t *testing.T) (kinds []string) {
	page, err := os.ReadFile("../../docs/architecture.md")
	rig.Must(t, err)
	name := regexp.MustCompile("`([A-Z]+)")
	for _, row := range regexp.MustCompile("(?m)^\\| (`[A-Z]+#[^|]*)\\|([^|]*)").FindAllStringSubmatch(string(page), -1) {
		pks := name.FindAllStringSubmatch(row[1], -1)
		for i, sk := range name.FindAllStringSubmatch(row[2], -1) {
			kinds = append(kinds, pks[min(i, len(pks)-1)][1]+" "+sk[1])
		}
	}
	if len(kinds) == 0 {
		t.Fatal("docs/architecture.md has no table of items")
	}
	return kinds
}
