package topology

// The table's key attributes, all strings, and its time-to-live attribute.
const (
	PartitionKey = "pk"
	SortKey      = "sk"
	TimeToLive   = "delete_after"
)

// Index is a global secondary index. It holds the keys, and the attributes named in Include.
type Index struct {
	Name         string
	PartitionKey string
	SortKey      string
	Include      []string
}

var (
	// ListIndex holds what an account lists, in order of creation.
	ListIndex = Index{Name: "list", PartitionKey: "list_pk", SortKey: "list_sk", Include: []string{"summary"}}
	// OwnIndex holds the part of a list that one member has made.
	OwnIndex = Index{Name: "own", PartitionKey: "own_pk", SortKey: "list_sk", Include: []string{"summary"}}
	// DueIndex holds only the items that have work ahead, in order of time. The sweeper reads it.
	DueIndex = Index{Name: "due", PartitionKey: "due_pk", SortKey: "due_sk"}
)

// Indexes returns the table's indexes.
func Indexes() []Index { return []Index{ListIndex, DueIndex, OwnIndex} }

// Prefixes in the files bucket. Below each but SettingsPrefix comes a document's id.
const (
	UploadPrefix   = "upload/"    // where the pre-signed URL points; never read, only copied
	ScanPrefix     = "scan/"      // the original, under a key that no client can write
	ConvertPrefix  = "convert/"   // a clean DOCX on its way to becoming a PDF
	InspectPrefix  = "inspect/"   // a clean PDF on its way to becoming the working file, or why a DOCX gave none
	DocumentPrefix = "documents/" // working file, page geometry, marks, and a test document's seal
	SettingsPrefix = "settings/"  // the seal certificates and the logos
)

// ErasurePrefix holds the records of what was erased. They lie outside the table, so that no restore undoes one.
const ErasurePrefix = "erasures/"

// BrandPrefix is the part of SettingsPrefix that anyone may see.
const BrandPrefix = SettingsPrefix + "brand/"

// AccountLogoPrefix is followed by an account's id. The dashboard can write there, and to no other setting.
const AccountLogoPrefix = BrandPrefix + "accounts/"

// DocumentPrefixes returns every prefix under which a document can own objects in the files bucket.
func DocumentPrefixes() []string {
	return []string{UploadPrefix, ScanPrefix, ConvertPrefix, InspectPrefix, DocumentPrefix}
}

// SealedPrefix is where the archive bucket, which is versioned, keeps live sealed files.
const SealedPrefix = "sealed/"
