package operations

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/topology"
)

func (o *operator) tables() *dynamodb.Client { return dynamodb.NewFromConfig(o.Backend().AWS) }

// copyTable makes a table with another's items and no index.
func (o *operator) copyTable(ctx context.Context, from, to string) error {
	described, err := o.tables().DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &from})
	if err != nil {
		return err
	}
	_, err = o.tables().CreateTable(ctx, &dynamodb.CreateTableInput{
		TableName: &to, BillingMode: "PAY_PER_REQUEST", KeySchema: described.Table.KeySchema, AttributeDefinitions: described.Table.AttributeDefinitions[:2],
	})
	if err != nil {
		return err
	}
	for pages := dynamodb.NewScanPaginator(o.tables(), &dynamodb.ScanInput{TableName: &from}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		for _, item := range page.Items {
			if _, err := o.tables().PutItem(ctx, &dynamodb.PutItemInput{TableName: &to, Item: item}); err != nil {
				return err
			}
		}
	}
	return nil
}

// backUp copies the stack's table once the stack is idle, and returns the copy's name.
func (o *operator) backUp(name string) string {
	o.t.Helper()
	o.Settle()
	name = o.Settings.Table + "-" + name
	rig.Must(o.t, o.copyTable(o.t.Context(), o.Settings.Table, name))
	return name
}

// archived returns the versions of a document's sealed file, newest first.
func (o *operator) archived(doc *rig.Document) []s3types.ObjectVersion {
	o.t.Helper()
	out, err := o.S3().ListObjectVersions(o.t.Context(), &s3.ListObjectVersionsInput{Bucket: &o.Settings.ArchiveBucket, Prefix: new(topology.SealedPrefix + doc.ID + ".pdf")})
	rig.Must(o.t, err)
	return out.Versions
}

// controlPlane stands in for what the emulator lacks: point-in-time recovery, reserved concurrency and the cancelling of deletions.
type controlPlane struct {
	*operator
	backup string

	mu     sync.Mutex
	limits map[string]int
	// asked counts the calls by operation, and moment is the one that a copy was asked of.
	asked  map[string]int
	moment time.Time
	// unstopped counts the writes to the table that came while some function could run.
	unstopped int
	// refused is an operation that is denied.
	refused string
}

// withControlPlane puts the stand-in in front of the command. Every moment restores to the backup.
func (o *operator) withControlPlane(backup string, limits map[string]int) *controlPlane {
	c := &controlPlane{operator: o, backup: backup, limits: maps.Clone(limits), asked: map[string]int{}}
	for i, variable := range o.environment {
		if endpoint, found := strings.CutPrefix(variable, "AWS_ENDPOINT_URL="); found {
			rest := forwardTo(o.t, endpoint)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if !c.answer(w, r) {
					rest.ServeHTTP(w, r)
				}
			}))
			o.t.Cleanup(server.Close)
			o.environment[i] = "AWS_ENDPOINT_URL=" + server.URL
		}
	}
	return c
}

// locked runs a look at the stand-in's state, or a change to it.
func (c *controlPlane) locked(use func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	use()
}

func (c *controlPlane) stopped() (n int) {
	for _, limit := range c.limits {
		if limit == 0 {
			n++
		}
	}
	return n
}

func (c *controlPlane) answer(w http.ResponseWriter, r *http.Request) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	c.asked[operation]++
	switch {
	case operation != "" && operation == c.refused:
		w.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
		http.Error(w, "{}", http.StatusBadRequest)
	case operation == "RestoreTableToPointInTime":
		c.restoreTable(w, r)
	case path.Base(r.URL.Path) == "concurrency":
		c.concurrency(w, r)
	case operation == "RestoreSecret" || operation == "CancelKeyDeletion":
		_, _ = io.WriteString(w, "{}")
	default:
		if (operation == "PutItem" || operation == "DeleteItem") && c.stopped() < len(topology.Functions()) {
			c.unstopped++
		}
		return false
	}
	return true
}

func (c *controlPlane) restoreTable(w http.ResponseWriter, r *http.Request) {
	var in struct {
		SourceTableName, TargetTableName string
		RestoreDateTime                  float64
	}
	err := json.NewDecoder(r.Body).Decode(&in)
	if err == nil {
		err = c.copyTable(r.Context(), c.backup, in.TargetTableName)
	}
	if err != nil || in.SourceTableName != c.Settings.Table {
		c.t.Errorf("restoring %+v: %v", in, err)
	}
	c.moment = time.Unix(int64(in.RestoreDateTime), 0)
	_, _ = io.WriteString(w, "{}")
}

func (c *controlPlane) concurrency(w http.ResponseWriter, r *http.Request) {
	function := path.Base(path.Dir(r.URL.Path))
	var body struct{ ReservedConcurrentExecutions *int }
	switch r.Method {
	case http.MethodPut:
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil || body.ReservedConcurrentExecutions == nil {
			c.t.Errorf("the limit of %s is missing: %v", function, err)
			return
		}
		c.limits[function] = *body.ReservedConcurrentExecutions
	case http.MethodDelete:
		delete(c.limits, function)
	}
	if limit, limited := c.limits[function]; limited {
		body.ReservedConcurrentExecutions = &limit
	}
	_ = json.NewEncoder(w).Encode(body)
}
