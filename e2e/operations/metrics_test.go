package operations

import (
	"bytes"
	"context"
	"encoding/json"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/smithy-go/middleware"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

func TestAScannerThatHangsUpCountsAsAScanFailure(t *testing.T) {
	readLog := captureLog(t)
	clamd, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(t, err)
	defer clamd.Close()
	go func() {
		for conn, err := clamd.Accept(); err == nil; conn, err = clamd.Accept() {
			_ = conn.Close()
		}
	}()
	stack := rig.Own(t, local.Options{NoSweeper: true, ChangeSettings: func(s *settings.Settings) { s.ClamdAddress = clamd.Addr().String() }})
	stack.NewAccount().Live.Draft("a.pdf").Upload(pdftest.Simple(1))
	rig.Eventually(t, "the failure to count", func() bool { return bytes.Contains(readLog(), []byte(topology.ScanFailures.Name)) })
	log := readLog()
	wantMetric(t, parseLog(t, log[:bytes.LastIndexByte(log, '\n')+1]), topology.ScanFailures)
}

func TestAnIdleStackReportsNoMetricUntilAQueueHasADeadLetterOrTheCertificateNearsItsEnd(t *testing.T) {
	readLog := captureLog(t)
	stack := rig.Own(t, local.Options{NoSweeper: true})
	// Twice round the queues, since the wall clock can turn a minute on the way.
	sweepRounds := func() {
		for range 2 * len(topology.QueueNames()) {
			rig.Must(t, stack.MoveClock(time.Minute))
			rig.Must(t, stack.Sweep(t.Context()))
		}
	}
	sweepRounds()
	if log := readLog(); bytes.Contains(log, []byte("CloudWatchMetrics")) {
		t.Errorf("an idle stack reports a metric:\n%s", log)
	}
	rig.Must(t, stack.Backend().Queues().Nudge(t.Context(), topology.Mail+topology.DeadLetterSuffix, "lost", 0))
	live, err := sealkey.New(stack.Backend().AWS, stack.Settings, stack.Now).Show(t.Context(), sealkey.Live)
	rig.Must(t, err)
	rig.Must(t, stack.MoveClock(live.Chain[0].NotAfter.Sub(stack.Now())-59*rig.Day))
	sweepRounds()
	lines := parseLog(t, readLog())
	wantMetric(t, lines, topology.DeadLetterCount)
	wantMetric(t, lines, topology.CertificateDaysLeft)
	if !slices.ContainsFunc(lines, func(line rig.J) bool { return line["queue"] == topology.Mail }) {
		t.Error("no line names the queue")
	}
}

// keepingMail has a stack's functions store their latest request to SES in sent.
func keepingMail(sent *atomic.Pointer[sesv2.SendEmailInput]) func(string, *aws.Config) {
	keep := func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
		if mail, ok := in.Parameters.(*sesv2.SendEmailInput); ok {
			sent.Store(mail)
		}
		return next.HandleInitialize(ctx, in)
	}
	return func(_ string, cfg *aws.Config) {
		cfg.APIOptions = append(slices.Clone(cfg.APIOptions), func(s *middleware.Stack) error {
			return s.Initialize.Add(middleware.InitializeMiddlewareFunc("keep mail", keep), middleware.After)
		})
	}
}

func TestComplaintsAndBouncesAreNoMailFailures(t *testing.T) {
	readLog := captureLog(t)
	var sent atomic.Pointer[sesv2.SendEmailInput]
	stack := rig.Own(t, local.Options{
		ChangeSettings: func(s *settings.Settings) { s.MailConfigurationSet = "bounces" }, ChangeAWS: keepingMail(&sent),
	})
	doc := stack.NewAccount().Live.Pending(rig.Envelope(1))
	stack.AwaitMail(doc.Signer(0, "email"), 1)
	stack.Settle()
	tags := map[string][]string{"ses:configuration-set": {*sent.Load().ConfigurationSetName}}
	for _, tag := range sent.Load().EmailTags {
		tags[*tag.Name] = []string{*tag.Value}
	}
	report := func(detailType string, detail rig.J) {
		body, err := json.Marshal(rig.With(detail, rig.J{"mail": rig.J{"tags": tags}}))
		rig.Must(t, err)
		before := doc.Count("mail.bounced")
		_, err = eventbridge.NewFromConfig(stack.Backend().AWS).PutEvents(t.Context(), &eventbridge.PutEventsInput{
			Entries: []types.PutEventsRequestEntry{{Source: new("aws.ses"), DetailType: &detailType, Detail: new(string(body))}},
		})
		rig.Must(t, err)
		rig.Eventually(t, detailType, func() bool { return doc.Count("mail.bounced") > before })
	}
	report("Email Complaint Received", rig.J{"eventType": "Complaint", "complaint": rig.J{"complaintFeedbackType": "abuse"}})
	report("Email Bounced", rig.J{"eventType": "Bounce", "bounce": rig.J{"bounceType": "Permanent", "bounceSubType": "General"}})
	stack.Settle()
	if log := readLog(); !bytes.Contains(log, []byte("a mail came back")) || bytes.Contains(log, []byte(topology.MailFailures.Name)) {
		t.Errorf("want the reports in the log, and no %s:\n%s", topology.MailFailures.Name, log)
	}
}
