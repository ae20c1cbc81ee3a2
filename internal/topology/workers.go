package topology

import (
	"slices"
	"time"
)

// The functions that work in the background.
const (
	Scan         = "scan"
	Convert      = "convert"
	Inspect      = "inspect"
	WorkflowWake = "workflow-wake"
	WorkflowStep = "workflow-step"
	Seal         = "seal"
	Webhook      = "webhook"
	Mail         = "mail"
	Batch        = "batch"
	SearchIndex  = "search-index"
	Sweep        = "sweep"
)

// Queue is an SQS queue that feeds one function and has its name. It has a dead-letter queue,
// and its function reports failures message by message.
type Queue struct {
	BatchSize int
	// MaxConcurrency is how many batches are handled at once. Together the queues stay under half
	// of the smallest Lambda quota that Paraph needs, 100, so that a burst of work leaves room for the pages.
	MaxConcurrency int
	// Prefix, if set, sends the queue an S3 event for each object created under it in the files bucket.
	Prefix string
	// Pattern, if set, is an EventBridge rule on Paraph's bus that targets the queue.
	Pattern string
	// ScanResults adds a rule on the account's default bus, with ScanResultPattern, that targets the queue.
	ScanResults bool
	// MailFeedback does the same with MailFeedbackPattern.
	MailFeedback bool
}

// DeadLetterSuffix, after a queue's name or URL, gives that of its dead-letter queue.
const DeadLetterSuffix = "-dead-letters"

// MaxReceives is how often a message is tried before it goes to the dead-letter queue.
const MaxReceives = 8

// What marks a committed change on the bus.
const (
	EventSource      = "paraph"
	ChangeDetailType = "Document Changed"
)

// changesFor matches the changes that name a function as one of their consumers.
func changesFor(function string) string {
	return `{"source":["` + EventSource + `"],"detail-type":["` + ChangeDetailType + `"],` +
		`"detail":{"for":{"` + function + `":[true]}}}`
}

// What marks a verdict of GuardDuty Malware Protection for S3. Only AWS can publish under this source.
const (
	GuardDutySource      = "aws.guardduty"
	ScanResultDetailType = "GuardDuty Malware Protection Object Scan Result"
)

// ScanResultPattern matches GuardDuty's verdicts on the originals in a files bucket.
func ScanResultPattern(bucket string) string {
	return `{"source":["` + GuardDutySource + `"],"detail-type":["` + ScanResultDetailType + `"],` +
		`"detail":{"s3ObjectDetails":{"bucketName":["` + bucket + `"],"objectKey":[{"prefix":"` + ScanPrefix + `"}]}}}`
}

// SESSource marks SES's word on a mail. Only AWS can publish under this source.
const SESSource = "aws.ses"

// MailTag names the message tag that holds a mail's id. The name of the stack's bus tells the stacks of one account apart.
// It is in the tag's name because SES reports values as lists, which the emulator's rules cannot look into.
func MailTag(bus string) string { return "mail-of-" + bus }

// MailFeedbackPattern matches the bounces and complaints that the mail of one stack causes.
func MailFeedbackPattern(bus string) string {
	return `{"source":["` + SESSource + `"],"detail-type":["Email Bounced","Email Complaint Received"],` +
		`"detail":{"mail":{"tags":{"` + MailTag(bus) + `":[{"exists":true}]}}}}`
}

// MailTimeout is how long the mail function can run.
const MailTimeout = 2 * time.Minute

// BatchTimeout is how long the batch function can run: a turn, and the row that is under way at its end.
const BatchTimeout = 90 * time.Second

func workers() []Function {
	return []Function{
		{
			// It decrypts PDFs for the scanner, and erases every version of an infected file.
			// The originals of a template, and of a document from it, are under DocumentPrefix.
			Name: Scan, Program: ScanProgram, MemoryMB: 1536, Timeout: 3 * time.Minute,
			Queue: &Queue{BatchSize: 1, MaxConcurrency: 10, Prefix: ScanPrefix, ScanResults: true},
			Grants: slices.Concat(commits, reads(ScanPrefix), readsKnown(DocumentPrefix), readsTags(ScanPrefix),
				writes(ScanPrefix, ConvertPrefix, InspectPrefix),
				deletes(UploadPrefix, ScanPrefix), onFiles("s3:DeleteObjectVersion", []string{UploadPrefix, ScanPrefix}),
				allow(FilesBucket, "s3:ListBucketVersions")),
		},
		{
			// LibreOffice opens strangers' files here, so this role has no table and cannot list the bucket.
			Name: Convert, Program: ConvertProgram, MemoryMB: 3008, Timeout: 3 * time.Minute, Image: true,
			Queue:  &Queue{BatchSize: 1, MaxConcurrency: 5, Prefix: ConvertPrefix},
			Grants: slices.Concat(readsKnown(ConvertPrefix), writes(InspectPrefix), deletes(ConvertPrefix)),
		},
		{
			// It also draws the pages that signers see first, since it has the fonts and a warm PDFium.
			Name: Inspect, Program: InspectProgram, MemoryMB: 3008, Timeout: 4 * time.Minute, NeedsFonts: true,
			Queue: &Queue{BatchSize: 1, MaxConcurrency: 10, Prefix: InspectPrefix, Pattern: changesFor(Inspect)},
			Grants: slices.Concat(commits, reads(ScanPrefix, InspectPrefix, DocumentPrefix), writes(DocumentPrefix),
				deletes(UploadPrefix, InspectPrefix)),
		},
		{
			Name: WorkflowWake, Program: WorkflowProgram, MemoryMB: 256, Timeout: 30 * time.Second,
			Queue:  &Queue{BatchSize: 10, MaxConcurrency: 5, Pattern: changesFor(WorkflowWake)},
			Grants: slices.Concat(savesItems, wakesWorkflow),
		},
		{
			Name: WorkflowStep, Program: WorkflowProgram, MemoryMB: 256, Timeout: 30 * time.Second,
			Grants: slices.Concat(commits, runsWorkflow),
		},
		{
			Name: Seal, Program: SealProgram, MemoryMB: 1769, Timeout: 3 * time.Minute, NeedsFonts: true,
			Grants: slices.Concat(commits, queriesTable, reads(SettingsPrefix, ScanPrefix, DocumentPrefix), writes(DocumentPrefix),
				writesArchive, signs),
		},
		{
			// A batch's attempts run side by side, so the timeout need cover only one.
			Name: Webhook, Program: WebhookProgram, MemoryMB: 512, Timeout: 45 * time.Second,
			Queue:  &Queue{BatchSize: 10, MaxConcurrency: 10, Pattern: changesFor(Webhook)},
			Grants: slices.Concat(savesItems, acknowledges, readsSecret, feeds(Mail)),
		},
		{
			// Its memory holds four mails of 10 MB at a time, each as a file, as a message and as a request.
			Name: Mail, Program: MailProgram, MemoryMB: 1024, Timeout: MailTimeout,
			Queue:  &Queue{BatchSize: 5, MaxConcurrency: 5, Pattern: changesFor(Mail), MailFeedback: true},
			Grants: slices.Concat(commits, queriesTable, acknowledges, readsSecret, readsArchive, listsArchive, reads(BrandPrefix), sendsMail, logsInToSMTP),
		},
		{
			// Each of its two instances keeps at most two documents in preparation, which leaves Convert an instance for other uploads.
			Name: Batch, Program: BatchProgram, MemoryMB: 1024, Timeout: BatchTimeout, NeedsFonts: true,
			Queue:  &Queue{BatchSize: 1, MaxConcurrency: 2},
			Grants: slices.Concat(commits, deletesItems, reads(SettingsPrefix, DocumentPrefix), writes(DocumentPrefix), feeds(Scan)),
		},
		{
			// It writes on condition of a document's version, and can change no file.
			Name: SearchIndex, Program: SweepProgram, MemoryMB: 256, Timeout: 30 * time.Second,
			Queue:  &Queue{BatchSize: 10, MaxConcurrency: 2, Pattern: changesFor(SearchIndex)},
			Grants: slices.Concat(savesItems, acknowledges, allow(Table, "dynamodb:ConditionCheckItem")),
		},
		{
			Name: Sweep, Program: SweepProgram, MemoryMB: 512, Timeout: 55 * time.Second,
			Schedule: time.Minute,
			Grants: slices.Concat(commits, deletesItems, queriesTable, wakesWorkflow, feeds(Scan, Webhook, Mail, Batch),
				deletes(DocumentPrefixes()...), reads(SettingsPrefix), listsArchive, endsRetention, countsDeadLetters),
		},
	}
}
