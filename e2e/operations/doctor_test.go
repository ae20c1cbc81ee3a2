package operations

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/app/admin/doctor"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/local/provision"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/remote/malware/malwaretest"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

func (o *operator) answerBackups(status string) {
	o.answers.Store("DescribeContinuousBackups", success(
		`{"ContinuousBackupsDescription": {"PointInTimeRecoveryDescription": {"PointInTimeRecoveryStatus": "`+status+`"}}}`))
}

func (o *operator) answerProtection(on bool) {
	o.answers.Store("DescribeTable", success(fmt.Sprintf(`{"Table": {"TableStatus": "ACTIVE", "DeletionProtectionEnabled": %t,
		"GlobalSecondaryIndexes": [{"IndexName": "list"}, {"IndexName": "due"}, {"IndexName": "own"}]}}`, on)))
}

func (o *operator) answerQuota(quota, unreserved int) {
	o.answers.Store("/account-settings", success(fmt.Sprintf(
		`{"AccountLimit": {"ConcurrentExecutions": %d, "UnreservedConcurrentExecutions": %d}}`, quota, unreserved)))
}

func (o *operator) unversionedBucket() string {
	name := o.Settings.FilesBucket + "-plain"
	_, err := o.S3().CreateBucket(o.t.Context(), &s3.CreateBucketInput{Bucket: &name})
	rig.Must(o.t, err)
	return name
}

func TestDoctorNoticesUnprotectedDataAndASmallQuota(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.answerProtection(false)
	o.answerQuota(10, 10)
	unversioned := o.unversionedBucket()
	o.deploy(func(s *settings.Settings) { s.FilesBucket = unversioned })
	o.admin("--stack acme doctor", 1, "table WRONG: deletion protection is off", "files bucket WRONG: versioning is off",
		"concurrency WRONG: Lambda's quota is 10", "Service Quotas")
	o.answerQuota(1000, 60)
	o.admin("--stack acme doctor", 1, "concurrency WRONG: Lambda's quota is 1000, with 60 unreserved")
}

func TestDoctorNamesCompletedDocumentsWithoutTheirSealedFile(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	owner := o.NewAccount()
	live, test := owner.Live.Pending(rig.Envelope(1)).SignAll(), owner.Test.Pending(rig.Envelope(1)).SignAll()
	live.Sealed()
	test.Sealed()
	o.admin("doctor", 0, "sealed files ok: each completed document has its file (2)")

	version := o.archived(live)[0]
	for _, removal := range []*s3.DeleteObjectInput{
		{Bucket: &o.Settings.ArchiveBucket, Key: version.Key, VersionId: version.VersionId},
		{Bucket: &o.Settings.FilesBucket, Key: new(topology.DocumentPrefix + test.ID + "/sealed.pdf")},
	} {
		_, err := o.S3().DeleteObject(t.Context(), removal)
		rig.Must(t, err)
	}
	o.admin("doctor", 1, "sealed files WRONG: completed documents with no sealed file", live.ID, test.ID)
}

func TestDoctorTellsSoundFromUncheckedFromWrong(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	o.admin("doctor", 0, "live seal ok", "backups not used")

	o.answerBackups("ENABLED")
	o.answerProtection(true)
	o.answerQuota(1000, 900)
	o.answers.Store("publicAccessBlock", success(`<PublicAccessBlockConfiguration>
		<BlockPublicAcls>true</BlockPublicAcls><BlockPublicPolicy>true</BlockPublicPolicy>
		<IgnorePublicAcls>true</IgnorePublicAcls><RestrictPublicBuckets>true</RestrictPublicBuckets>
	</PublicAccessBlockConfiguration>`))
	o.answers.Store("/identities/paraph", refusal("NotFoundException"))
	o.answers.Store("/identities/example.com", success(`{"VerifiedForSendingStatus": true}`))
	o.answers.Store("/email/account", success(`{"SendingEnabled": true, "ProductionAccessEnabled": true}`))
	authority, clamd := pdftest.NewCA(t).NewTSA(t, "Test TSA"), malwaretest.Clamd(t)
	o.deploy(func(s *settings.Settings) { s.TimestampURL, s.ClamdAddress = authority.URL, clamd })
	o.admin("--stack acme doctor", 0, "backups ok", "concurrency ok", "mail ok", "timestamp authority ok", "scanner ok")

	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	o.deploy(func(s *settings.Settings) { s.SMTPURL = "smtp://" + closed.Listener.Addr().String() })
	o.answers.Store("DescribeTable", refusal("AccessDeniedException"))
	o.admin("--stack acme doctor", 2, "table COULD NOT CHECK", "mail COULD NOT CHECK", "scanner COULD NOT CHECK", "0 wrong")

	o.answers.Delete("DescribeTable")
	o.answerBackups("DISABLED")
	o.answers.Store("/email/account", success(`{"SendingEnabled": true}`))
	o.answers.Store("TrentService.Sign", refusal("DisabledException"))
	authority.Set(pdftest.WrongNonce)
	o.bury(topology.Scan, 1)
	b := o.Backend()
	rig.Must(t, sealkey.New(b.AWS, b.Settings, b.Now).Remove(t.Context(), sealkey.Test))
	rig.Must(t, provision.PutSecret(t.Context(), b.AWS, b.Settings.SecretID, `{"current": "2"}`))
	unversioned := o.unversionedBucket()
	o.deploy(func(s *settings.Settings) {
		s.TimestampURL, s.BaseURL = authority.URL, closed.URL
		s.Table, s.FilesBucket, s.StateMachineARN = "gone", "gone", s.StateMachineARN+"-gone"
		s.ArchiveBucket = unversioned
	})
	o.admin("--stack acme doctor", 1, "table WRONG", "backups WRONG", "files bucket WRONG", "archive bucket WRONG: versioning is off",
		"server secret WRONG", "timestamp authority WRONG", "state machine WRONG", "mail WRONG: SES is in its sandbox", "base URL WRONG",
		"queue scan WRONG", "paraph admin --stack acme redrive move scan")
	o.deploy(func(*settings.Settings) {})
	o.admin("--stack acme doctor", 1, "live seal WRONG: KMS Sign", "test seal WRONG", "self-sign --mode test")
}

func TestDoctorNoticesOverdueWorkAndACertificateNearItsEnd(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{NoSweeper: true})
	stack.NewAccount().Live.Pending(rig.Envelope(1))
	b := stack.Backend()
	live, err := sealkey.New(b.AWS, b.Settings, b.Now).Show(t.Context(), sealkey.Live)
	rig.Must(t, err)
	b.Now = func() time.Time { return live.Chain[0].NotAfter.Add(-10 * rig.Day) }
	for _, f := range adminprogram.Examine(t.Context(), b, true) {
		faulty := f.Check == "overdue work" || f.Check == "live seal" || f.Check == "test seal"
		if faulty != (f.Status == doctor.Wrong) || faulty != (f.Remedy != "") {
			t.Errorf("unexpected: %+v", f)
		}
	}
}

func TestDoctorNamesASignedDocumentWhoseSealFails(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	doc, b := o.NewAccount().Live.Pending(rig.Envelope(1)), o.Backend()
	rig.Must(t, sealkey.New(b.AWS, b.Settings, b.Now).Remove(t.Context(), sealkey.Live))
	doc.SignAll()
	rig.Eventually(t, "the failure to show", func() bool { return doc.Count("seal.failed") > 0 })
	o.admin("doctor", 1, "sealed files WRONG: signed documents that still wait for their seal: "+doc.ID)
}
