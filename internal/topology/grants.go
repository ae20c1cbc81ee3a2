package topology

import "slices"

// Resource names something that a function can be granted actions on.
type Resource string

// The resources of a stack.
const (
	Table         Resource = "table"          // the table and its indexes
	FilesBucket   Resource = "files-bucket"   // the bucket itself
	FileObjects   Resource = "file-objects"   // its objects under the prefixes in Grant.Names
	ArchiveBucket Resource = "archive-bucket" // the bucket itself
	SealedObjects Resource = "sealed-objects" // its objects under SealedPrefix
	Bus           Resource = "bus"
	Queues        Resource = "queues"       // the queues of the functions in Grant.Names
	DeadLetters   Resource = "dead-letters" // every dead-letter queue
	StateMachine  Resource = "state-machine"
	Executions    Resource = "executions"   // the state machine's
	Secret        Resource = "secret"       // the server secret
	SealKeys      Resource = "seal-keys"    // the live and the test KMS key
	SealSecrets   Resource = "seal-secrets" // the secrets that hold PKCS#12 keys
	MailIdentity  Resource = "mail-identity"
	SMTPSecret    Resource = "smtp-secret" // the SMTP password, if the stack has one
	OIDCSecret    Resource = "oidc-secret" // the client secret for single sign-on, if the stack has one
)

// Grant allows IAM actions on a resource. Reading its own queue and writing its own log need none.
type Grant struct {
	Resource Resource
	Names    []string
	Actions  []string
	// WhyWildcard is the reason for a grant that covers resources or actions by a pattern. Without one, tests fail.
	WhyWildcard string
}

func allow(resource Resource, actions ...string) []Grant {
	return []Grant{{Resource: resource, Actions: actions}}
}

func allowMatching(resource Resource, why string, actions ...string) []Grant {
	return []Grant{{Resource: resource, Actions: actions, WhyWildcard: why}}
}

func onFiles(action string, prefixes []string) []Grant {
	return []Grant{{
		Resource: FileObjects, Names: prefixes, Actions: []string{action},
		WhyWildcard: "Objects are named while the stack runs, so a grant can name only their prefix.",
	}}
}

func onSealedFiles(actions ...string) []Grant {
	return allowMatching(SealedObjects, "A sealed file and its evidence are named after their document.", actions...)
}

var (
	authenticates = allow(Table, "dynamodb:GetItem", "dynamodb:UpdateItem")
	queriesTable  = allow(Table, "dynamodb:Query")
	putsItems     = allow(Table, "dynamodb:PutItem")
	deletesItems  = allow(Table, "dynamodb:DeleteItem")
	savesItems    = allow(Table, "dynamodb:GetItem", "dynamodb:PutItem")
	readsSecret   = allow(Secret, "secretsmanager:GetSecretValue")
	redeemsLogins = allow(OIDCSecret, "secretsmanager:GetSecretValue")
	logsInToSMTP  = allow(SMTPSecret, "secretsmanager:GetSecretValue")

	// The sealer reads back what was there before its own, and must be told of a key that is missing.
	writesArchive = slices.Concat(onSealedFiles("s3:PutObject", "s3:GetObject", "s3:GetObjectVersion"), listsArchive)

	// A commit updates the account's counters. Only one that deletes a sealed document deletes an item itself.
	commits = slices.Concat(savesItems, allow(Table, "dynamodb:UpdateItem"), allow(Bus, "events:PutEvents"))
	// A commit that ends a signer's turn, or corrects them, is followed by deleting what they had entered.
	discardsEntries = slices.Concat(queriesTable, deletesItems)
	// Entries are saved on condition of the document's version.
	savesEntries = slices.Concat(savesItems, discardsEntries, allow(Table, "dynamodb:ConditionCheckItem"))
	// The last consumer to acknowledge a change removes it from the outbox.
	acknowledges = allow(Table, "dynamodb:UpdateItem", "dynamodb:DeleteItem")
	// An idempotency key is claimed, freed after an error, and holds an encrypted answer.
	runsOnce = slices.Concat(savesItems, deletesItems, readsSecret)

	signs = append(allow(SealKeys, "kms:Sign"), allowMatching(SealSecrets,
		"The operator imports a key after deployment, and Secrets Manager ends its ARN at random.",
		"secretsmanager:GetSecretValue")...)
	sendsMail = allowMatching(MailIdentity,
		"The verified identity can be the sender or any domain above it. A condition holds the grant to the sender.",
		"ses:SendEmail", "ses:SendRawEmail")

	// Without s3:ListBucket, S3 answers 403 for a missing key, and not 404.
	listsFiles   = allow(FilesBucket, "s3:ListBucket")
	listsArchive = allow(ArchiveBucket, "s3:ListBucket")

	// A download names the version that was committed.
	readsArchive = onSealedFiles("s3:GetObjectVersion")

	// Stored evidence is also looked for where the table names no version of it.
	sealsReports  = slices.Concat(queriesTable, reads(SettingsPrefix, DocumentPrefix), onSealedFiles("s3:GetObject", "s3:GetObjectVersion"), listsArchive, signs)
	packsEvidence = slices.Concat(sealsReports, readsKnown(ScanPrefix))

	// A template and its documents have copies of the files. With variables, the scan function is asked to pass those on for conversion.
	copiesFiles = slices.Concat(reads(DocumentPrefix), writes(DocumentPrefix), feeds(Scan))

	countsDeadLetters = allow(DeadLetters, "sqs:GetQueueAttributes")

	runsWorkflow  = allow(StateMachine, "states:StartExecution", "states:SendTaskSuccess")
	wakesWorkflow = slices.Concat(runsWorkflow,
		allowMatching(Executions, "An execution is named after its document.", "states:DescribeExecution"))
)

func reads(prefixes ...string) []Grant {
	return append(readsKnown(prefixes...), listsFiles...)
}

// readsKnown allows no listing, so the function reaches only the keys that it is told.
func readsKnown(prefixes ...string) []Grant {
	return onFiles("s3:GetObject", prefixes)
}

func readsTags(prefixes ...string) []Grant {
	return onFiles("s3:GetObjectTagging", prefixes)
}

func writes(prefixes ...string) []Grant {
	return onFiles("s3:PutObject", prefixes)
}

func deletes(prefixes ...string) []Grant {
	return onFiles("s3:DeleteObject", prefixes)
}

func feeds(functions ...string) []Grant {
	return []Grant{{Resource: Queues, Names: functions, Actions: []string{"sqs:SendMessage"}}}
}
