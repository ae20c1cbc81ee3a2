package emulator

import (
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

// The region and account of every emulated resource.
const (
	Region  = "us-east-1"
	Account = "000000000000"
)

// Config returns an AWS configuration with dummy credentials, whose clients reach only endpoint.
func Config(endpoint string) aws.Config {
	return aws.Config{
		Region:       Region,
		BaseEndpoint: aws.String(endpoint),
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
		HTTPClient: plainBodies{awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
			t.Proxy = nil
		}).Freeze()},
		// Emulators send no checksums, and the SDK would log a warning for each object.
		ResponseChecksumValidation: aws.ResponseChecksumValidationWhenRequired,
	}
}

// plainBodies hides the WriteTo of a request's body. The SDK closes the body as soon as the answer starts, and WriteTo then fails.
// An emulator can answer before net/http has looked for the body's end, and that failure would close the connection in mid-answer.
type plainBodies struct{ next aws.HTTPClient }

func (c plainBodies) Do(r *http.Request) (*http.Response, error) {
	if _, has := r.Body.(io.WriterTo); has && r.Body != http.NoBody {
		r = r.WithContext(r.Context())
		r.Body = struct{ io.ReadCloser }{r.Body}
	}
	return c.next.Do(r)
}
