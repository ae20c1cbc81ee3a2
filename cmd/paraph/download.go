package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/pdf"
)

// maxStemBytes leaves room for a suffix within the 255 bytes of a file's name.
const maxStemBytes = 200

type downloadCommand struct {
	ID    string `arg:"" help:"The document's id, or its address in the dashboard."`
	Out   string `placeholder:"PATH" help:"The file or folder for the sealed PDF, instead of ./NAME-sealed.pdf."`
	Force bool   `help:"Replace the file that --out names."`
	readingFlags
}

type downloaded struct {
	ID     string `json:"id"`
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	// CertificatePath is set if the certificate of completion is a second file.
	CertificatePath string `json:"certificate_path,omitempty"`
}

// notSealedYet has an exit status of its own, so that a script can tell when to try again.
type notSealedYet struct{ error }

func (notSealedYet) ExitCode() int { return 2 }

func (c *downloadCommand) Run(ctx context.Context) error { return c.read(ctx, c.run) }

func (c *downloadCommand) run(ctx context.Context, api *client.Client, out io.Writer) error {
	d, err := findDocument(ctx, api, c.ID)
	if err != nil {
		return err
	}
	hash, err := sealedHash(ctx, api, d)
	if err != nil {
		return err
	}
	if hash == "" {
		return whyUnsealed(d)
	}
	destination, err := c.destination(d)
	if err != nil {
		return err
	}
	sealed, certificate, err := fetchChecked(ctx, api, d, hash)
	if err != nil {
		return err
	}
	saved := downloaded{ID: d.ID, SHA256: hash}
	if saved.Path, err = destination.save(sealed); err != nil {
		return fmt.Errorf("save the sealed PDF: %w", err)
	}
	report := fmt.Sprintf("Saved %s\nIts SHA-256 is the one in the audit trail: %s\n", plainLine(saved.Path), hash)
	if certificate != nil {
		name := strings.TrimSuffix(strings.TrimSuffix(saved.Path, ".pdf"), "-sealed") + "-certificate.pdf"
		if saved.CertificatePath, err = (sealedDestination{path: name}).save(certificate); err != nil {
			return fmt.Errorf("%s is saved, but not the certificate of completion: %w", plainLine(saved.Path), err)
		}
		report += fmt.Sprintf("Saved %s\n", plainLine(saved.CertificatePath))
	}
	if c.JSON {
		return writePlainJSON(out, saved)
	}
	_, err = io.WriteString(out, report)
	return err
}

func whyUnsealed(d client.Document) error {
	switch d.Status {
	case client.Draft, client.Pending:
		return notSealedYet{fmt.Errorf("there is no sealed PDF yet, as the document's status is %s: `paraph status %s` shows who has to sign", d.Status, d.ID)}
	case client.Signed:
		return notSealedYet{errors.New("everyone has signed, and the seal is still being made: try again in a moment")}
	}
	return fmt.Errorf("there will be no sealed PDF, as the document's status is %s", d.Status)
}

// fetchChecked returns the sealed PDF, and the certificate of completion if that belongs with it but could not go inside.
func fetchChecked(ctx context.Context, api *client.Client, d client.Document, hash string) (sealed, certificate []byte, err error) {
	if sealed, err = api.DownloadSealed(ctx, d.ID); err != nil {
		return nil, nil, fmt.Errorf("fetch the sealed PDF: %w", err)
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(sealed)); got != hash {
		return nil, nil, fmt.Errorf("nothing was saved: the file that arrived has the SHA-256 %s, but the audit trail has %s", got, plainLine(hash))
	}
	if !d.Certificate || holdsCertificate(sealed) {
		return sealed, nil, nil
	}
	if certificate, err = api.Certificate(ctx, d.ID); err != nil {
		return nil, nil, fmt.Errorf("fetch the certificate of completion: %w", err)
	}
	if verdict, err := pdf.VerifySeal(certificate, x509.NewCertPool()); err != nil || !verdict.Intact() {
		return nil, nil, errors.New("nothing was saved: the certificate of completion arrived with a broken seal")
	}
	return sealed, certificate, nil
}

func (c *downloadCommand) destination(d client.Document) (sealedDestination, error) {
	destination, err := chooseDestination(c.Out, safeStem(d.Filename)+".pdf")
	if err != nil || !destination.named || c.Force {
		return destination, err
	}
	if _, err := os.Lstat(destination.path); err == nil {
		return destination, fmt.Errorf("%s exists: choose another name, or replace it with --force", c.Out)
	}
	destination.named = false // nor is a file replaced that appears during the download
	return destination, nil
}

// safeStem makes a document's name, which anyone may have chosen, the start of a file's name on any system.
// It names no folder, hides no file, and reads as no option.
func safeStem(filename string) string {
	if extension := filepath.Ext(filename); strings.EqualFold(extension, ".pdf") || strings.EqualFold(extension, ".docx") {
		filename = strings.TrimSuffix(filename, extension)
	}
	stem := strings.Map(func(r rune) rune {
		if steers(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, filename)
	stem = strings.TrimFunc(stem, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".-_~", r) })
	return cmp.Or(strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], ""), "document")
}
