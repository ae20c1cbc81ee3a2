package emulator

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	"github.com/paraph/paraph/internal/local/awsjson"
	"github.com/paraph/paraph/internal/local/table"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pair is an emulator with a data folder, and a kumo with nothing in front of it.
type pair struct {
	t    *testing.T
	dir  string
	ours *Emulator
	kumo *process
}

func newPair(t *testing.T) *pair {
	t.Parallel()
	kumo, err := startProcess(t.Context())
	must(t, err)
	p := &pair{t: t, dir: t.TempDir(), kumo: kumo}
	p.restart()
	t.Cleanup(func() { must(t, errors.Join(p.ours.Close(), kumo.close())) })
	return p
}

// restart restarts only ours.
func (p *pair) restart() {
	if p.ours != nil {
		must(p.t, p.ours.Close())
	}
	var err error
	p.ours, err = Start(p.t.Context(), Options{DataDir: p.dir})
	must(p.t, err)
}

const newTable = `{"TableName": "items", "KeySchema": [{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}],
	"AttributeDefinitions": [{"AttributeName": "pk", "AttributeType": "S"}, {"AttributeName": "sk", "AttributeType": "S"}],
	"GlobalSecondaryIndexes": [{"IndexName": "list", "KeySchema": [{"AttributeName": "lp", "KeyType": "HASH"}, {"AttributeName": "ls", "KeyType": "RANGE"}]}]}`

// allPages makes a call to DynamoDB, and for a read with a limit the calls for its further pages.
func allPages(t *testing.T, service awsjson.Service, operation, request string) (pages []map[string]any) {
	var input map[string]any
	must(t, json.Unmarshal([]byte(request), &input))
	for {
		body, _ := json.Marshal(input)
		answer, err := service(table.TargetPrefix+operation, body)
		must(t, err)
		var page map[string]any
		must(t, json.Unmarshal(answer.Body, &page))
		// kumo's key for an index lacks the index's own attributes.
		input["ExclusiveStartKey"] = page["LastEvaluatedKey"]
		delete(page, "LastEvaluatedKey")
		if pages = append(pages, page); input["ExclusiveStartKey"] == nil {
			return pages
		}
	}
}

func TestTheTableAnswersAsKumoDoesAcrossRestarts(t *testing.T) {
	p, random := newPair(t), rand.New(rand.NewPCG(1, 2))
	allPages(t, p.kumo.call, "CreateTable", newTable)
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	sortKey := func() string { return pick("a", "a#1", "a#2", "ab", "b", "b#ü", "c") }
	key := func() string { return fmt.Sprintf(`"pk": {"S": %q}, "sk": {"S": %q}`, pick("p", "q"), sortKey()) }
	serial := 0
	item := func() string {
		serial++
		return "{" + key() + pick("", fmt.Sprintf(`, "lp": {"S": "p"}, "ls": {"S": "%s%d"}`, sortKey(), serial)) + `, "n": {"N": "1"}}`
	}
	condition := func() string {
		return pick("", `, "ConditionExpression": "attribute_exists(pk)"`, `, "ConditionExpression": "attribute_not_exists(pk)"`)
	}
	put := func() string { return `{"TableName": "items", "Item": ` + item() + condition() + "}" }
	keyed := func(more string) string { return `{"TableName": "items", "Key": {` + key() + "}" + more + "}" }
	update := func() string {
		return keyed(`, "UpdateExpression": "ADD n :one` + pick("", " REMOVE lp") + `", "ExpressionAttributeValues": {":one": {"N": "1"}}` + condition())
	}
	query := func() string {
		expression := "pk = :p" + pick("", " AND begins_with(sk, :a)", " AND sk BETWEEN :a AND :b", " AND sk "+pick("=", "<", "<=", ">", ">=")+" :a")
		more := pick("", "", "", `, "FilterExpression": "attribute_exists(lp)"`)
		if random.IntN(2) == 0 {
			expression, more = strings.NewReplacer("pk", "lp", "sk", "ls").Replace(expression), more+`, "IndexName": "list"`
		}
		return fmt.Sprintf(`{"TableName": "items", "KeyConditionExpression": %q, "ScanIndexForward": %s, "Limit": %d%s,
			"ExpressionAttributeValues": {":p": {"S": "p"}, ":a": {"S": %q}, ":b": {"S": "b#ü"}}}`, expression, pick("true", "false"), random.IntN(4), more, sortKey())
	}
	for i := range 900 {
		if i%300 == 0 {
			p.restart()
			allPages(t, p.ours.tables.Call, "CreateTable", newTable)
		}
		calls := [][2]string{
			{"PutItem", put()}, {"PutItem", put()}, {"UpdateItem", update()}, {"DeleteItem", keyed(condition())}, {"GetItem", keyed("")},
			{"TransactWriteItems", `{"TransactItems": [{"Put": ` + put() + "}, " + pick(`{"Update": `+update(), `{"Delete": `+keyed("")) + "}]}"},
			{"BatchWriteItem", `{"RequestItems": {"items": [{"PutRequest": {"Item": ` + item() + `}}, {"DeleteRequest": {"Key": {` + key() + "}}}]}}"},
			{"Query", query()}, {"Query", query()}, {"Query", query()}, {"Scan", `{"TableName": "items", "Limit": 5}`},
			{pick("GetItem", "DeleteItem"), `{"TableName": "` + pick("items", "none") + `", "Key": {"pk": {"S": "p"}}}`},
		}
		call := calls[random.IntN(len(calls))]
		if got, want := allPages(t, p.ours.tables.Call, call[0], call[1]), allPages(t, p.kumo.call, call[0], call[1]); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s gave\n%v\nand kumo\n%v", call, got, want)
		}
	}
}

func TestConcurrentWritesAreKeptInTheOrderInWhichTheyCounted(t *testing.T) {
	p := newPair(t)
	allPages(t, p.ours.tables.Call, "CreateTable", newTable)
	const counter = `{"TableName": "items", "Key": {"pk": {"S": "p"}, "sk": {"S": "counter"}}`
	var writers sync.WaitGroup
	for writer := range 8 {
		writers.Go(func() {
			for round := range 35 {
				// Together these are more items than kumo is lent at a time.
				actions := `{"Update": ` + counter + `, "UpdateExpression": "ADD n :one", "ExpressionAttributeValues": {":one": {"N": "1"}}}}`
				for i := range 24 {
					actions += fmt.Sprintf(`, {"Put": {"TableName": "items", "Item": {"pk": {"S": "%d"}, "sk": {"S": "%d.%d"}}}}`, writer, round, i)
				}
				if err := awsjson.Service(p.ours.tables.Call).Do(table.TargetPrefix+"TransactWriteItems", json.RawMessage(`{"TransactItems": [`+actions+"]}"), nil); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	p.restart()
	allPages(t, p.ours.tables.Call, "CreateTable", newTable)
	if got := fmt.Sprint(allPages(t, p.ours.tables.Call, "GetItem", counter+"}")); !strings.Contains(got, "N:280") {
		t.Errorf("after 280 additions, the counter is %s", got)
	}
}

// outcome is an error's code, or else what the function makes of the output.
func outcome[T any](out *T, err error) func(func(*T) any) string {
	return func(describe func(*T) any) string {
		if refusal, refused := errors.AsType[smithy.APIError](err); refused {
			return refusal.ErrorCode()
		} else if err != nil {
			return err.Error()
		}
		text, _ := json.Marshal(describe(out))
		return string(text)
	}
}

// Left out is where kumo departs from S3, and ours does not: kumo takes a delete marker for an empty object,
// and names no version for a copy or a HEAD.
func TestTheBucketsAnswerAsKumoDoesAcrossRestarts(t *testing.T) {
	p, random, ctx, bucket := newPair(t), rand.New(rand.NewPCG(1, 2)), t.Context(), new("files")
	connect := func(url string) *s3.Client {
		c := s3.NewFromConfig(Config(url), func(o *s3.Options) { o.UsePathStyle = true })
		_, err := c.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: bucket})
		must(t, err)
		_, err = c.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{Bucket: bucket, VersioningConfiguration: &types.VersioningConfiguration{Status: "Enabled"}})
		must(t, err)
		return c
	}
	direct := httptest.NewServer(p.kumo.proxy)
	defer direct.Close()
	pick := func(from ...string) *string {
		if choice := from[random.IntN(len(from))]; choice != "" {
			return &choice
		}
		return nil
	}
	var ours *s3.Client
	kumo, versions := connect(direct.URL), 1
	for i := range 600 {
		if i%200 == 0 {
			p.restart()
			ours = connect(p.ours.URL)
		}
		key, source, content := pick("a/1", "a/1/x", "a/2 ü", "b"), pick("a/1", "b"), *pick("one", "second")
		version := pick("", fmt.Sprint("v", max(1, versions-random.IntN(4))))
		absent, etag := pick("", "", "*"), pick("", "", "", `"f97c5d29941bfb1b2fdab0874906ab82"`)
		if etag != nil {
			absent = nil
		}
		part, prefix, replace := pick("", "bytes=1-2", "bytes=-2", "bytes=4-"), pick("", "a/", "a/1"), aws.ToString(pick("", "REPLACE"))
		calls := []func(*s3.Client) string{
			func(c *s3.Client) string {
				return outcome(c.PutObject(ctx, &s3.PutObjectInput{
					Bucket: bucket, Key: key, Body: strings.NewReader(content), IfNoneMatch: absent, IfMatch: etag,
					ContentType: new("text/plain"), Metadata: map[string]string{"label": content}, Tagging: new("tag=" + content),
				}))(func(o *s3.PutObjectOutput) any {
					_, _ = fmt.Sscanf(*o.VersionId, "v%d", &versions)
					return []any{o.VersionId, o.ETag}
				})
			},
			func(c *s3.Client) string {
				return outcome(c.CopyObject(ctx, &s3.CopyObjectInput{
					Bucket: bucket, Key: key, CopySource: new("files/" + *source), CopySourceIfMatch: etag, ContentType: new("text/csv"),
					MetadataDirective: types.MetadataDirective(replace), TaggingDirective: types.TaggingDirective(replace),
				}))(func(o *s3.CopyObjectOutput) any { return o.CopyObjectResult.ETag })
			},
			func(c *s3.Client) string {
				return outcome(c.GetObject(ctx, &s3.GetObjectInput{
					Bucket: bucket, Key: key, VersionId: version, Range: part, IfMatch: etag, ResponseContentDisposition: new("attachment"),
				}))(func(o *s3.GetObjectOutput) any {
					defer o.Body.Close()
					body, err := io.ReadAll(o.Body)
					return []any{body, err, o.VersionId, o.ETag, o.ContentType, o.ContentLength, o.ContentRange, o.ContentDisposition}
				})
			},
			func(c *s3.Client) string {
				about, err := c.HeadObject(ctx, &s3.HeadObjectInput{Bucket: bucket, Key: key})
				if err == nil && *about.ContentLength == 0 {
					return "NotFound"
				}
				return outcome(about, err)(func(o *s3.HeadObjectOutput) any {
					tags, err := c.GetObjectTagging(ctx, &s3.GetObjectTaggingInput{Bucket: bucket, Key: key})
					must(t, err)
					return []any{o.ETag, o.ContentType, o.ContentLength, o.Metadata, append([]types.Tag{}, tags.TagSet...)}
				})
			},
			func(c *s3.Client) string {
				return outcome(c.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: bucket, Key: key, VersionId: version}))(
					func(o *s3.DeleteObjectOutput) any { return o.DeleteMarker })
			},
			func(c *s3.Client) string {
				return outcome(c.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{Bucket: bucket, Prefix: prefix}))(func(o *s3.ListObjectVersionsOutput) any {
					var all []any
					for _, v := range o.Versions {
						all = append(all, v.Key, v.VersionId, v.ETag, v.Size)
					}
					for _, m := range o.DeleteMarkers {
						all = append(all, m.Key, m.VersionId)
					}
					return all
				})
			},
			func(c *s3.Client) string {
				var keys []string
				for pages := s3.NewListObjectsV2Paginator(c, &s3.ListObjectsV2Input{Bucket: bucket, Prefix: prefix, StartAfter: source, MaxKeys: new(int32(1))}); pages.HasMorePages(); {
					page, err := pages.NextPage(ctx)
					must(t, err)
					for _, o := range slices.DeleteFunc(page.Contents, func(o types.Object) bool { return *o.Size == 0 }) {
						keys = append(keys, *o.Key)
					}
				}
				return fmt.Sprint(keys)
			},
		}
		choice := max(0, random.IntN(len(calls)+1)-1)
		if got, want := calls[choice](ours), calls[choice](kumo); got != want {
			t.Fatalf("call %d, of kind %d, gave\n%s\nand kumo\n%s", i, choice, got, want)
		}
	}
}
