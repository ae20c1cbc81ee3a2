package document

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// MaxFiles is how many files one document can be joined from.
const MaxFiles = 20

// ErrFilesTooLarge refuses files that are each within the limit.
var ErrFilesTooLarge = problem.New(problem.PayloadTooLarge, "files.too_large")

// FileState is how far one of a document's files has come.
type FileState struct {
	// Clean says that the scanner has passed this file, whatever it will say of the others.
	Clean bool `json:"clean,omitempty"`
	// Rescans counts the further copies that were made for the scanner. Decrypted says that the last is a decrypted one.
	Rescans   int  `json:"rescans,omitempty"`
	Decrypted bool `json:"decrypted,omitempty"`
	// CheckedSHA256 identifies the PDF that has passed inspection, and waits to be joined to the others.
	CheckedSHA256 string `json:"checked_sha256,omitempty"`
}

// FurtherFile is a file after the first, whose own facts are in the document's File and Preparation.
type FurtherFile struct {
	File
	FileState
	OriginalSHA256 string `json:"original_sha256,omitempty"`
}

// Original is any one of the files that a document is made from.
type Original struct {
	// Index is the file's place, from 0.
	Index int
	File
	FileState
	// SHA256 is that of the upload. It is empty until the file is converted or inspected.
	SHA256 string
	// Upload names the one copy of the upload that counts. It is empty until the uploads are complete.
	Upload string
}

// SetFiles gives a new document its further files, and the values for the variables in every DOCX.
// It checks the size of every file, the first included.
func (d *Document) SetFiles(more []File, variables Variables) (err error) {
	if len(more) >= MaxFiles {
		return problem.Invalid(lang.T("files.too_many").With(MaxFiles), "more_files")
	}
	sizes := []int64{d.SizeBytes}
	for i, file := range more {
		if file, err = file.clean(); err != nil {
			return problem.Within(err, "more_files", i)
		}
		d.MoreFiles, sizes = append(d.MoreFiles, FurtherFile{File: file}), append(sizes, file.SizeBytes)
	}
	if err := d.CheckSizes(sizes); err != nil {
		return err
	}
	if d.Variables, err = variables.Clean(); err != nil {
		return err
	}
	if len(d.Variables) > 0 && !d.HasDOCX() {
		return problem.Invalid(lang.T("variables.no_docx"), "variables")
	}
	return d.checkRoom()
}

// CheckSizes holds the sizes of the files, in order, against the limit on each and on their sum.
func (d *Document) CheckSizes(sizes []int64) error {
	var sum int64
	for i, size := range sizes {
		if size > MaxFileBytes {
			return &problem.Error{Code: ErrFileTooLarge.Code, Detail: d.InFile(i, ErrFileTooLarge.Detail)}
		}
		sum += size
	}
	if sum > MaxFileBytes {
		return ErrFilesTooLarge
	}
	return nil
}

// NotUploaded is the refusal to complete the uploads while the file at this index is missing.
func (d *Document) NotUploaded(index int) error {
	if !d.IsJoined() {
		return ErrNoUpload
	}
	return &problem.Error{Code: ErrNoUpload.Code, Detail: d.InFile(index, lang.T("files.not_uploaded"))}
}

// IsJoined reports whether the document is made from several files.
func (d *Document) IsJoined() bool { return len(d.MoreFiles) > 0 }

// HasDOCX reports whether any of the files has to be converted.
func (d *Document) HasDOCX() bool {
	return slices.ContainsFunc(d.Originals(), func(o Original) bool { return o.ContentType == DOCX })
}

// Originals lists the document's files, in order. There is always one.
func (d *Document) Originals() []Original {
	all := make([]Original, 1+len(d.MoreFiles))
	for i := range all {
		all[i] = d.Original(i)
	}
	return all
}

// Original returns the file at an index, from 0.
func (d *Document) Original(index int) Original {
	p := d.Preparation
	o := Original{File: d.File, FileState: p.FileState, SHA256: p.OriginalSHA256}
	if index > 0 {
		further := d.MoreFiles[index-1]
		o = Original{File: further.File, FileState: further.FileState, SHA256: further.OriginalSHA256}
	}
	o.Index, o.Upload = index, UploadName(p.Upload, index)
	return o
}

// keep stores the changes to a file that Original has returned.
func (d *Document) keep(o Original) {
	if o.Index > 0 {
		d.MoreFiles[o.Index-1] = FurtherFile{o.File, o.FileState, o.SHA256}
		return
	}
	d.File, d.Preparation.FileState, d.Preparation.OriginalSHA256 = o.File, o.FileState, o.SHA256
}

// UploadName names the copy of the file at an index, from the name of the first file's copy.
func UploadName(first string, index int) string {
	if index == 0 || first == "" {
		return first
	}
	return derivedName(first + "/file/" + itoa(index))
}

func derivedName(from string) string { return uuid.NewSHA1(uuid.Nil, []byte(from)).String() }

// OriginalOf returns the file that has a copy of this name, or false if no copy that counts has it.
func (d *Document) OriginalOf(copyName string) (Original, bool) {
	for _, o := range d.Originals() {
		if slices.Contains(o.ScanCopies(), copyName) {
			return o, true
		}
	}
	return Original{}, false
}

// InFile says of which file a sentence speaks, if there are several.
func (d *Document) InFile(index int, detail lang.Text) lang.Text {
	if !d.IsJoined() {
		return detail
	}
	return lang.T("files.in_file").With(index+1, d.Original(index).Filename, detail)
}

// fileEvent is an event that names its file, if there are several.
func (d *Document) fileEvent(t EventType, o Original, details ...string) []Event {
	if d.IsJoined() {
		details = append(details, "file", itoa(o.Index+1), "filename", o.Filename)
	}
	return happened(t, "", details...)
}

// VariablesFile returns the values as the evidence holds them, with the hash that the audit trail has. Both are empty if there are none.
func (d *Document) VariablesFile() (content []byte, sha string) {
	if len(d.Variables) == 0 {
		return nil, ""
	}
	content, _ = json.Marshal(d.Variables) // a map of strings always encodes, and in the order of its keys
	sum := sha256.Sum256(content)
	return content, hex.EncodeToString(sum[:])
}
