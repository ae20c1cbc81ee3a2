package main

import (
	"bytes"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/cms"
	"github.com/paraph/paraph/internal/render/evidence"
)

func verifyBundle(w io.Writer, bundle fs.FS, roots *trust) error {
	found, err := evidence.Check(bundle)
	if err != nil {
		return errors.New(printable(err.Error()))
	}
	var sealed *pdf.Verdict
	if len(found.Findings) == 0 {
		switch sealed, err = pdf.Verify(found.Sealed, roots.all); {
		case err == nil && sealed.Tampered != nil:
			found.Findings = []string{"in " + evidence.SealedName + ", " + sealed.Tampered.Error()}
		case err != nil || !sealed.Intact():
			found.Findings = []string{evidence.SealedName + " has no intact seal"}
		}
	}
	var beforeSeal int
	if len(found.Findings) == 0 {
		beforeSeal, found.Findings = checkTrailHashes(found, sealed, roots)
	}
	if len(found.Findings) > 0 {
		fmt.Fprint(w, "NOT INTACT:\n\n")
		for _, finding := range found.Findings {
			fmt.Fprintf(w, "  %s\n", printable(finding))
		}
		fmt.Fprintln(w)
		return errors.New("the bundle is not as it was signed")
	}

	manifest := found.Manifest
	unchanged := fmt.Sprintf("all %d files and %d audit entries are as the signed manifest lists them", len(manifest.Files), len(manifest.Entries))
	err = announce(w, unchanged, doubtBundle(found, sealed.Seal(), roots))
	line(w, "Document", printable(manifest.DocumentID+", "+manifest.Mode+" mode"))
	line(w, "Manifest", fmt.Sprintf("signed by %s at %s, by the signer's own clock",
		quoted(found.Signature.Signer.Subject.CommonName), manifest.CreatedAt.UTC().Format(timeLayout)))
	describeCompletion(w, found, roots)
	if beforeSeal > 0 {
		line(w, "Entry", fmt.Sprintf("the certificate holds the hash of audit entry %d, the last before the seal", beforeSeal))
	}
	describe(w, sealed, roots)
	if len(manifest.Disagreements) > 0 {
		fmt.Fprint(w, "\nWARNING: when this bundle was made, the service's table disagreed with the evidence stored at completion.\n",
			"The bundle holds the stored evidence. Only the audit report draws on the table.\n\n")
		for _, disagreement := range manifest.Disagreements {
			fmt.Fprintf(w, "  %s\n", printable(disagreement))
		}
	}
	return err
}

// checkTrailHashes holds the hashes in the seals of the document and of its certificate against the trail.
// It returns the number of the entry that they name, or 0 for a bundle from before certificates.
func checkTrailHashes(found *evidence.Verdict, sealed *pdf.Verdict, roots *trust) (entry int, findings []string) {
	check := func(name string, verdict *pdf.Verdict) {
		if verdict.Record == nil || verdict.Record.TrailHash == "" {
			return
		}
		var err error
		if entry, err = found.EntryBeforeSeal(verdict.Record.TrailHash); err != nil {
			findings = append(findings, name+" "+err.Error())
		}
	}
	check(evidence.SealedName, sealed)
	if found.Certificate == nil {
		return entry, findings
	}
	certificate, err := pdf.Verify(found.Certificate, roots.all)
	if err != nil || !certificate.Intact() {
		return 0, append(findings, evidence.CertificateName+" has no intact seal")
	}
	check(evidence.CertificateName, certificate)
	return entry, findings
}

func describeCompletion(w io.Writer, found *evidence.Verdict, roots *trust) {
	stored := found.Completion
	if stored == nil {
		line(w, "Stored", "nothing: the trail is as the service's table held it when the bundle was made")
		return
	}
	when := stored.Manifest.CreatedAt.UTC().Format(timeLayout) + ", by the signer's own clock"
	if stamp := stored.Timestamp; stamp != nil {
		when = fmt.Sprintf("%s, by a timestamp from %s", stamp.Stamped.UTC().Format(timeLayout), quoted(stamp.Signer.Subject.CommonName))
		if stamp.CheckTrust(roots.all, stamp.Stamped) != nil {
			when += ", which is not trusted"
		}
	}
	line(w, "Stored", fmt.Sprintf("%d files and %d audit entries, signed at %s", len(stored.Manifest.Files), len(stored.Manifest.Entries), when))
}

// doubtBundle says why the seal is not trusted, or why the manifest may not come from whoever sealed the PDF.
// Anyone can put a genuine sealed PDF under a manifest of their own, even with a certificate from the same authority.
func doubtBundle(found *evidence.Verdict, seal *pdf.Signature, roots *trust) error {
	err := doubtManifest(found.Signature, found.Manifest, seal, roots)
	if stored := found.Completion; err == nil && stored != nil {
		return doubtManifest(stored.Signature, stored.Manifest, seal, roots)
	}
	return err
}

func doubtManifest(signature *cms.Signature, manifest evidence.Manifest, seal *pdf.Signature, roots *trust) error {
	signer := signature.Signer
	if !bytes.Equal(signer.RawSubjectPublicKeyInfo, seal.Certificate.RawSubjectPublicKeyInfo) && signer.Subject.String() != seal.Certificate.Subject.String() {
		return errors.New("the manifest was signed with another key than the seal, and in another name")
	}
	if _, err := roots.confirm(seal.Certificate, seal.CheckTrust); err != nil {
		return err
	}
	check := func(pool *x509.CertPool) error { return signature.CheckTrust(pool, manifest.CreatedAt) }
	if _, err := roots.confirm(signer, check); err != nil {
		return fmt.Errorf("the roots from %s do not vouch for the manifest's signer", roots.names())
	}
	return nil
}
