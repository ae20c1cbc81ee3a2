package document

import (
	"maps"
	"net/mail"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Limits on a document's details. Lengths are in characters.
const (
	MaxMessage = 5000
	MaxCopies  = 20

	maxMetadataPairs = 50
	maxMetadataName  = 64
	maxMetadataValue = 500
)

// Details is what the sender puts with the file.
type Details struct {
	// Subject and Message are shown to signers.
	Subject string `json:"subject,omitempty"`
	Message string `json:"message,omitempty"`
	// Metadata is the integrator's own. Nobody else sees it.
	Metadata   map[string]string `json:"metadata,omitempty"`
	Copies     []Copy            `json:"copies,omitempty"`
	DateFormat DateFormat        `json:"date_format,omitempty"`
}

// Copy is someone in cc: they get the sealed file, and have no part in signing.
type Copy struct {
	ID    string `json:"id"`
	Email string `json:"email"`
	Name  string `json:"name,omitempty"`
	// ChosenLanguage is the one that they have switched to.
	ChosenLanguage lang.Language `json:"chosen_language,omitempty"`
}

// DetailsSpec changes a document's details. A nil member leaves that part as it is, and an empty one clears it.
type DetailsSpec struct {
	Subject, Message *string
	Metadata         map[string]string
	CC               []string
	// DateFormat stays as it is if empty.
	DateFormat DateFormat
}

// SetDetails has no event of its own, so it belongs in the commit that creates a document, or in the one that sends it.
func (d *Document) SetDetails(spec DetailsSpec) (err error) {
	if spec.Subject != nil {
		if d.Subject, err = cleanSubject(*spec.Subject); err != nil {
			return err
		}
	}
	if spec.Message != nil {
		if d.Message, err = cleanMessage(*spec.Message); err != nil {
			return err
		}
	}
	if spec.Metadata != nil {
		if err := checkMetadata(spec.Metadata); err != nil {
			return problem.Within(err, "metadata")
		}
		d.Metadata = spec.Metadata
	}
	if spec.CC != nil {
		if d.Copies, err = copiesFor(spec.CC); err != nil {
			return problem.Within(err, "cc")
		}
	}
	if err := d.SetDateFormat(spec.DateFormat); err != nil {
		return err
	}
	return d.checkRoom()
}

func cleanSubject(typed string) (string, error) {
	return cleanText(strings.Join(strings.Fields(typed), " "), MaxName, "subject")
}

func cleanMessage(typed string) (string, error) {
	return cleanText(lineEnds.Replace(typed), MaxMessage, "message")
}

// checkMetadata tidies nothing, since a program expects back exactly what it gave.
func checkMetadata(pairs map[string]string) error {
	if len(pairs) > maxMetadataPairs {
		return problem.Invalid(textTooMany.With(maxMetadataPairs))
	}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		if name == "" || utf8.RuneCountInString(name) > maxMetadataName {
			return problem.Invalid(lang.T("document.name_has_1_characters").With(maxMetadataName))
		}
		if utf8.RuneCountInString(pairs[name]) > maxMetadataValue {
			return problem.Invalid(textTooLong.With(maxMetadataValue), name)
		}
	}
	return nil
}

// copiesFor counts an address that is given twice once, and names every one that is wrong.
func copiesFor(addresses []string) ([]Copy, error) {
	if len(addresses) > MaxCopies {
		return nil, problem.Invalid(textTooMany.With(MaxCopies))
	}
	var copies []Copy
	var errs []error
	for i, typed := range addresses {
		email, err := cleanNamedAddress(typed)
		errs = append(errs, problem.Within(err, i))
		if !slices.ContainsFunc(copies, func(c Copy) bool { return c.Email == email }) {
			copies = append(copies, Copy{ID: uuid.NewString(), Email: email, Name: nameBeside(typed)})
		}
	}
	if err := allFaults(errs...); err != nil {
		return nil, err
	}
	return copies, nil
}

// nameBeside returns the name in "Tom Berg <tom@example.com>". One that is too long is no reason to refuse the address.
func nameBeside(typed string) (name string) {
	if parsed, err := mail.ParseAddress(typed); err == nil {
		name, _ = cleanText(parsed.Name, MaxName)
	}
	return name
}

// CC returns the addresses that get a copy.
func (c Details) CC() (addresses []string) {
	for _, recipient := range c.Copies {
		addresses = append(addresses, recipient.Email)
	}
	return addresses
}

// Copy returns the recipient with this id, or nil.
func (c Details) Copy(id string) *Copy {
	if i := slices.IndexFunc(c.Copies, func(recipient Copy) bool { return recipient.ID == id }); i >= 0 {
		return &c.Copies[i]
	}
	return nil
}

// CopyGeneration is the generation of the current link of someone in cc.
func (d *Document) CopyGeneration(id string) int { return 1 + d.NewLinks[id].Renewals }

// OpenCopy returns the recipient behind a link that works: from the seal on, and for as long as a signer's link does.
func (d *Document) OpenCopy(id string, generation int, now time.Time) (*Copy, error) {
	switch recipient, behind := d.Copy(id), d.CopyGeneration(id)-generation; {
	case recipient == nil || d.Seal == nil || behind < 0:
		return nil, ErrUnknownLink
	case behind > 0 || reached(d.LinkEndsAt(id), now):
		return nil, d.NewLinks[id].outlived(behind)
	default:
		return recipient, nil
	}
}

// details describes a document's details in the audit trail. The trail is shown to third parties, so it has the metadata's names alone.
func (c Details) details() []string {
	return []string{
		"subject", c.Subject, "message", c.Message, "cc", strings.Join(c.CC(), ", "),
		"metadata_keys", strings.Join(slices.Sorted(maps.Keys(c.Metadata)), ", "),
	}
}
