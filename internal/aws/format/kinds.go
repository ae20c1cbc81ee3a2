package format

// The kinds of items in the table. A list summary has its item's kind.
const (
	Document Kind = iota + 1
	AuditEntries
	Entries
	Run
	SealRecord
	Account
	Member
	Address
	Key
	Endpoints
	Delivery
	Mail
	Pass
	Receipt
	// Review and Retention carry out an account's retention.
	Review
	Retention
	// Walk is the cursor of a pass over all documents.
	Walk
	// Terms lists what the search index holds of a document, and a Posting is one of those.
	Terms
	Posting
	// Batch is how far a batch has come. The others hold its rows' numbers, why one has failed, and some of its queued rows.
	Batch
	BatchOutline
	BatchFailure
	BatchRows
	// LinkRequest is a visitor's request through a public link.
	LinkRequest
	// Window holds the times of recent events, for a limit over a sliding window.
	Window
	// Counter is added to in place and unread, so no release strips it or refuses it. One that counts differently needs a new key.
	Counter

	// JSON objects in the files bucket.
	Layout
	Marks
	ConversionFailure
	// Variables go to the convert function in front of a DOCX.
	Variables
	Logo
	RestoreProgress
	SealIdentity
	Erasure

	// SealSecret is a PKCS#12 file with its password, in Secrets Manager.
	SealSecret

	// Change is a message on the bus, and also the outbox item that holds it.
	Change
	Nudge
	// Execution is the state that the state machine hands from step to step.
	Execution
)

// kinds is the one table of formats. A kind gets a new number when it gains a member, or when a value gains a meaning
// that the last release would get wrong. It also gets an upgrade, unless the earlier JSON already decodes as it should.
var kinds = [...]row{
	// 2: a failure is a message id with arguments. Adds a draft's defaults, recent codes, rescans and decryption.
	// 3: a draft gains what the editor has saved unchecked, and its signers can lack an address. Adds further files, variables,
	// the form, the date format, the certificate option, names in cc and requests for new links. A signer gains corrections,
	// activity, opening, uploads and the state of a code's mail. A field gains a name, a value, limits, a file and further types.
	// A seal gains the certificate's pages, the trail's hash and the files beside it.
	// 4: a signer can approve, take part in person with a host, and forward their turn. A draft can be a template, and a document can come
	// from one, with copied originals and fields that follow their placeholders. A tombstone can be a reservation.
	// The sender and a host have names, and the sender an organisation. A signer and someone in cc can have chosen a language.
	// Adds the member who made it.
	// 5: adds the hashes of the page indexes.
	Document:     {name: "document", current: 5},
	AuditEntries: {name: "audit entries", current: 1},
	Entries:      {name: "entries", current: 1},
	Run:          {name: "run", current: 1},
	// 2: adds the count of signers and the certificate's pages. A certificate as a file of its own has a record too.
	// 3: adds the count of approvers, who are not among the signers.
	SealRecord: {name: "seal record", current: 3},
	// 2: adds the days of retention.
	// 3: adds a name, a brand, the contact, and since when the members are stored.
	Account:   {name: "account", current: 3},
	Member:    {name: "member", current: 1},
	Address:   {name: "address", current: 1},
	Key:       {name: "key", current: 1},
	Endpoints: {name: "endpoints", current: 1},
	// 2: a failure is a message id with arguments.
	Delivery: {name: "delivery", current: 2, upgrades: []func(any){1: deliveryFailuresToTexts}},
	// 2: adds the cause of trouble. A login mail can hold an address in place of an account and a token.
	// 3: a login mail names its member, and a mail can invite one.
	Mail: {name: "mail", current: 3},
	// 2: names the member, and how they were proved, and can be confined to one account.
	Pass:        {name: "pass", current: 2},
	Walk:        {name: "walk", current: 1},
	Receipt:     {name: "receipt", current: 1},
	Review:      {name: "review", current: 1},
	Retention:   {name: "retention", current: 1},
	LinkRequest: {name: "link request", current: 1},
	Window:      {name: "window", current: 1},
	Counter:     {name: "counter", current: 1},

	Terms:   {name: "terms", current: 1},
	Posting: {name: "posting", current: 1},

	Batch:        {name: "batch", current: 1},
	BatchOutline: {name: "batch outline", current: 1},
	BatchFailure: {name: "batch failure", current: 1},
	BatchRows:    {name: "batch rows", current: 1},

	// 2: the failure of a search for placeholders is a message id with arguments. Adds that the file has no attachments.
	// 3: adds the words beside a placeholder, the form, and where each joined file starts.
	Layout: {name: "layout", current: 3},
	// 2: adds the font of a typed signature, and an attached file. A mark also fills the fields that share its field's name.
	Marks: {name: "marks", current: 2},
	// 2: adds a detail.
	ConversionFailure: {name: "conversion failure", current: 2},
	Variables:         {name: "variables", current: 1},
	Logo:              {name: "logo", current: 1},
	// 2: the report names the members that change.
	RestoreProgress: {name: "restore progress", current: 2},
	SealIdentity:    {name: "seal identity", current: 1},
	Erasure:         {name: "erasure", current: 1},

	SealSecret: {name: "seal secret", current: 1},

	Change:    {name: "change", current: 1},
	Nudge:     {name: "nudge", current: 1},
	Execution: {name: "execution", current: 1},
}
