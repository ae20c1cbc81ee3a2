// Package convert is the function that turns a clean DOCX into a PDF.
package convert

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/docx"
	"github.com/paraph/paraph/internal/trigger/queue"
)

// timeLimit leaves the function time to store the outcome.
const timeLimit = 2 * time.Minute

type converter struct {
	files  *files.Files
	office docx.LibreOffice
	prefix string
}

// Handler converts with the LibreOffice at this path. It leaves the PDF, or the cause of failure, for the inspect function.
// The prefix stands for the service in the placeholders of variables.
func Handler(bucket *files.Files, libreOffice, prefix string) lambda.Handler {
	c := converter{bucket, docx.LibreOffice{Program: libreOffice, TimeLimit: timeLimit}, prefix}
	return queue.Handlers{Copy: c.onCopy}.Handler()
}

func (c converter) onCopy(ctx context.Context, source files.Copy, _ time.Time) error {
	upload, values, err := c.files.ConversionOrder(ctx, source)
	if files.IsGone(err) {
		slog.InfoContext(ctx, "the file to convert is gone", "document_id", source.DocumentID, "error", err)
		return nil
	}
	if err != nil {
		return err
	}
	pdf, detail, err := c.office.Make(ctx, upload, docx.Variables{Prefix: c.prefix, Values: values})
	if cause, failed := errors.AsType[docx.Cause](err); failed {
		slog.InfoContext(ctx, "a file cannot be converted", "document_id", source.DocumentID, "error", err)
		err = c.files.SaveConversionFailure(ctx, source, files.ConversionFailure{Cause: string(cause), Detail: detail})
	} else if err == nil {
		err = c.files.SaveConverted(ctx, source, pdf)
	}
	if err != nil {
		return err
	}
	return c.files.RemoveCopy(ctx, source)
}
