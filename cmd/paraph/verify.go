package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/paraph/paraph/internal/pdf"
)

// maxShown keeps a text from the file from pushing the verdict off the screen.
const maxShown = 200

const timeLayout = "2006-01-02 15:04:05 UTC"

var levelMeanings = map[pdf.Level]string{
	pdf.LevelB:   "no timestamp",
	pdf.LevelT:   "with a timestamp",
	pdf.LevelLT:  "with a timestamp and validation data",
	pdf.LevelLTA: "with a timestamp, validation data and a document timestamp",
}

type verifyCommand struct {
	File string `arg:"" help:"A sealed PDF, or an evidence bundle: the ZIP file, or a folder that it was unpacked to."`
	CA   string `name:"ca" placeholder:"FILE" help:"Trust only the certificates in this file (PEM or DER). Without it: those in PARAPH_CA_FILE, of this folder's local stack, and in the system's store."`
}

// Help follows the command's summary in --help.
func (c *verifyCommand) Help() string {
	return "Exits with 0 if the file is intact and its seal leads to a trusted root, with 2 if it is intact and the issuer is unknown, and otherwise with 1."
}

func (c *verifyCommand) Run() error { return c.verify(os.Stdout) }

func (c *verifyCommand) verify(w io.Writer) (err error) {
	// Go ends a panic with status 2, which here would say that the file is intact.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the check broke off: %s", printable(fmt.Sprint(cause)))
		}
	}()
	roots, err := loadTrust(c.CA)
	if err != nil {
		return err
	}
	if info, err := os.Stat(c.File); err == nil && info.IsDir() {
		return verifyBundle(w, os.DirFS(c.File), roots)
	}
	file, err := os.ReadFile(c.File)
	if err != nil {
		return err
	}
	if bytes.HasPrefix(file, []byte("PK")) {
		archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return fmt.Errorf("the ZIP file is damaged or cut short: %w", err)
		}
		return verifyBundle(w, archive, roots)
	}
	return verifyPDF(w, file, roots)
}

func verifyPDF(w io.Writer, file []byte, roots *trust) error {
	verdict, err := pdf.Verify(file, roots.all)
	if err != nil {
		return fmt.Errorf("the file cannot be read as a PDF: %s", printable(err.Error()))
	}
	seal := verdict.Seal()
	if seal == nil {
		return errors.New("the file has no seal")
	}
	if verdict.Intact() {
		_, err = roots.confirm(seal.Certificate, seal.CheckTrust)
		err = announce(w, "the "+subject(verdict.Record)+" has not changed since it was sealed", err)
	} else {
		fmt.Fprintf(w, "NOT INTACT: %s.\n\n", printable(cmp.Or(verdict.Altered, verdict.Tampered, seal.Problem).Error()))
		err = errors.New("the file is not as it was signed")
	}
	if seal.Intact {
		describe(w, verdict, roots)
	}
	return err
}

// announce prints the verdict on something unchanged, given what speaks against trusting it, and returns the command's error.
func announce(w io.Writer, unchanged string, doubt error) error {
	switch {
	case doubt == nil:
		fmt.Fprintf(w, "Intact: %s.\n\n", unchanged)
		return nil
	case errors.Is(doubt, errUnconfirmed):
		fmt.Fprintf(w, "UNCONFIRMED: %s, but the seal's issuer is unknown, so anyone could have made it.\n", unchanged)
		fmt.Fprint(w, "Get the root certificate from the service that you expect, at its /verify/ca.pem, and pass it with --ca FILE.\n\n")
		return doubt
	}
	fmt.Fprintf(w, "NOT TRUSTED: %s, but %s.\n\n", unchanged, printable(doubt.Error()))
	return errors.New("the signer is not trusted")
}

func line(w io.Writer, label, text string) { fmt.Fprintf(w, "  %-10s %s\n", label, text) }

func describe(w io.Writer, verdict *pdf.Verdict, roots *trust) {
	seal := verdict.Seal()
	line(w, "Sealed by", quoted(seal.Signer))
	line(w, "Issuer", quoted(cmp.Or(seal.Certificate.Issuer.CommonName, seal.Certificate.Issuer.String())))
	line(w, "Trust", describeTrust(seal, roots))
	line(w, "Time", describeTime(seal))
	line(w, "Level", fmt.Sprintf("PAdES %s (%s)", verdict.Level, levelMeanings[verdict.Level]))
	if seal.Reason != "" {
		line(w, "Reason", quoted(seal.Reason))
	}
	order := "Earlier"
	for i := range verdict.Signatures {
		if other := &verdict.Signatures[i]; other == seal {
			order = "Later"
		} else {
			line(w, order, describeOther(other, roots))
			describeEarlierRecord(w, other, roots)
			if added := describeAdditions(other.Then); added != "" && !other.PagesChanged {
				line(w, "", "after it, "+added)
			}
		}
	}
	describeRecord(w, verdict, roots)
	fmt.Fprint(w, "\nThis check is offline, and does not look at revocation.\n")
}

func describeTrust(seal *pdf.Signature, roots *trust) string {
	switch source, err := roots.confirm(seal.Certificate, seal.CheckTrust); {
	case err == nil:
		return "trusted: the certificate leads to a root from " + source
	case errors.Is(err, errUnconfirmed):
		return "not confirmed by " + roots.names() + ". Anyone can make a certificate with these names."
	default:
		return "not trusted: " + printable(err.Error())
	}
}

func describeTime(s *pdf.Signature) string {
	when := s.Time.UTC().Format(timeLayout)
	switch {
	case s.Time.IsZero():
		return "no time given"
	case s.Authority == "":
		return when + ", by the signer's own clock (not attested)"
	case s.AuthorityTrusted:
		return fmt.Sprintf("%s, attested by %s (trusted)", when, quoted(s.Authority))
	}
	return fmt.Sprintf("%s, attested by %s (not confirmed)", when, quoted(s.Authority))
}

func describeOther(s *pdf.Signature, roots *trust) string {
	switch {
	case !s.Intact:
		return fmt.Sprintf("field %s does not verify: %s", quoted(s.Field), printable(s.Problem.Error()))
	case s.PagesChanged:
		return fmt.Sprintf("signature by %s DOES NOT COVER THESE PAGES: they were changed after it", quoted(s.Signer))
	case s.Timestamp:
		return "document timestamp: " + describeTime(s)
	}
	standing := "trusted"
	if _, err := roots.confirm(s.Certificate, s.CheckTrust); err != nil {
		standing = "not confirmed"
	}
	return fmt.Sprintf("signature by %s (%s), signed bytes intact, %s", quoted(s.Signer), standing, describeTime(s))
}

func describeAdditions(added pdf.Additions) string {
	var parts, pages []string
	if added.Filled {
		parts = append(parts, "form fields were filled in or given other values")
	}
	for _, number := range added.Marked {
		pages = append(pages, strconv.Itoa(number))
	}
	if len(pages) > 0 {
		parts = append(parts, "the next signature put marks on page "+printable(strings.Join(pages, ", ")))
	}
	return strings.Join(parts, ", and ")
}

// quoted escapes what could move the cursor, start a line or turn the direction of writing.
func quoted(text string) string {
	if letters := []rune(text); len(letters) > maxShown {
		text = string(letters[:maxShown]) + "…"
	}
	return strconv.Quote(text)
}

// printable is quoted for a message, which can hold text from the file.
func printable(message string) string {
	escaped := quoted(message)
	return escaped[1 : len(escaped)-1]
}
