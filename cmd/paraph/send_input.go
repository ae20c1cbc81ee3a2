package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/paraph/paraph/client"
	"github.com/paraph/paraph/internal/account/address"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf"
)

// parseSigners is laxer about names than a mail header is: "Müller, Jo <jo@example.com>" needs no inner quotes.
func parseSigners(typed []string) ([]client.SignerInput, error) {
	if len(typed) > document.MaxSigners {
		return nil, fmt.Errorf("a document has at most %d signers, not %d", document.MaxSigners, len(typed))
	}
	signers := make([]client.SignerInput, len(typed))
	for i, text := range typed {
		name, rest := "", text
		if before, after, found := strings.Cut(text, "<"); found {
			name, rest = strings.TrimSpace(before), "<"+after
		}
		if len(name) >= 2 && name[0] == '"' && name[len(name)-1] == '"' {
			name = name[1 : len(name)-1]
		}
		email, err := address.Clean(rest)
		if err != nil || (strings.Contains(name, "@") && !strings.EqualFold(name, email)) {
			return nil, fmt.Errorf(`--signer %q is not one ADDRESS or "Name <ADDRESS>"; repeat --signer for each person`, text)
		}
		signers[i] = client.SignerInput{Email: email, Name: name}
	}
	return signers, nil
}

// parseAssignments splits at the first equals sign, so a value can hold more of them.
func parseAssignments(flag string, typed []string) (map[string]string, error) {
	assigned := map[string]string{}
	for _, text := range typed {
		name, value, found := strings.Cut(text, "=")
		if !found {
			return nil, fmt.Errorf("%s %q is not NAME=VALUE", flag, text)
		}
		if _, twice := assigned[name]; twice {
			return nil, fmt.Errorf("%s gives %q twice", flag, name)
		}
		assigned[name] = value
	}
	return assigned, nil
}

// uploads are the files to send, in order. There is at least one.
type uploads []upload

func (u uploads) last() upload { return u[len(u)-1] }

// more describes the files after the first.
func (u uploads) more() (described []client.File) {
	for _, file := range u[1:] {
		described = append(described, file.File)
	}
	return described
}

func (u uploads) contents() (all [][]byte) {
	for _, file := range u {
		all = append(all, file.content)
	}
	return all
}

func readUploads(paths []string) (files uploads, err error) {
	if len(paths) > document.MaxFiles {
		return nil, fmt.Errorf("a document has at most %d files, not %d", document.MaxFiles, len(paths))
	}
	var size int64
	for _, path := range paths {
		file, err := readUpload(path)
		if err != nil {
			return nil, err
		}
		if size += file.SizeBytes; size > document.MaxFileBytes {
			return nil, fmt.Errorf("with %s, the files are larger than the limit of %d MB", path, document.MaxFileBytes>>20)
		}
		files = append(files, file)
	}
	return files, nil
}

// upload is a file to send.
type upload struct {
	client.File
	content []byte
	// pages is nil for a DOCX, and for a PDF that cannot be prepared here. The service has more fonts,
	// so it may still manage, and otherwise it names the cause.
	pages []pdf.Page
}

func readUpload(path string) (upload, error) {
	content, err := readWithinLimit(path)
	if err != nil {
		return upload{}, err
	}
	file := upload{
		File:    client.File{Filename: filepath.Base(path), ContentType: client.PDF, SizeBytes: int64(len(content))},
		content: content,
	}
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) && bytes.Contains(content, []byte("word/")) {
		file.ContentType = client.DOCX
		return file, nil
	}
	prepared, err := pdf.Prepare(content)
	if unusable, ok := errors.AsType[*pdf.UnusableError](err); ok {
		if unusable.Cause == pdf.NotPDF {
			return upload{}, fmt.Errorf("%s is neither a PDF nor a DOCX file without a password: export it as PDF", path)
		}
		return file, nil
	}
	if err != nil {
		return upload{}, err
	}
	file.pages = prepared.Pages
	return file, nil
}

func readWithinLimit(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %s", path)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, document.MaxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(content) == 0:
		return nil, fmt.Errorf("%s is empty", path)
	case len(content) > document.MaxFileBytes:
		return nil, fmt.Errorf("%s is larger than the limit of %d MB", path, document.MaxFileBytes>>20)
	}
	return content, nil
}
