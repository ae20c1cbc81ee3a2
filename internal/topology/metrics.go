package topology

// Where the functions' metrics appear in CloudWatch. The one dimension's value is the deployment's name.
const (
	MetricNamespace = "Paraph"
	MetricDimension = "Stack"
)

// Metric is a figure that functions write to their logs, in CloudWatch's embedded format.
type Metric struct {
	Name string
	// Unit is one of CloudWatch's units.
	Unit string
}

// The sweeper reports these, and only while they say something: CloudWatch charges for each hour in which a metric has a value.
var (
	// OverdueAge is how long the oldest due work had waited when a sweep began, if a sweep has passed it by.
	OverdueAge = Metric{"OverdueAge", "Seconds"}
	// CertificateDaysLeft counts down the last days to the first expiry in the live chain. It is 0 without a usable one.
	CertificateDaysLeft = Metric{"CertificateDaysLeft", "None"}
	// DeadLetterCount is the length of a dead-letter queue that is not empty. Each sweep looks at one of them.
	DeadLetterCount = Metric{"DeadLetters", "Count"}
)

// These are reported as 1 each time, and are absent otherwise.
var (
	// EvidenceDisagreements counts bundles and reports for which the table differed from the evidence stored at completion.
	EvidenceDisagreements = Metric{"EvidenceDisagreements", "Count"}
	// SealFailures counts failed attempts to seal, or to store the evidence.
	SealFailures = Metric{"SealFailures", "Count"}
	// DocumentsCompleted counts documents that were sealed, in either mode.
	DocumentsCompleted = Metric{"DocumentsCompleted", "Count"}
	// MailFailures counts failed attempts to send a mail that the operator can fix. A bad address is not one.
	MailFailures = Metric{"MailFailures", "Count"}
	// ScanFailures counts scans that gave no verdict through no fault of the file: an error of clamd,
	// GuardDuty's FAILED or ACCESS_DENIED, and each five minutes that a file waits in vain.
	ScanFailures = Metric{"ScanFailures", "Count"}
	// WebhookFailures counts attempts to deliver a webhook that failed.
	WebhookFailures = Metric{"WebhookFailures", "Count"}
)

// Metrics returns every metric.
func Metrics() []Metric {
	return []Metric{OverdueAge, CertificateDaysLeft, DeadLetterCount, SealFailures, DocumentsCompleted, MailFailures, ScanFailures, WebhookFailures, EvidenceDisagreements}
}
