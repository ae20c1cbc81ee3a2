package operations

import (
	"maps"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/topology"
)

func TestAnUnreadableDocumentDoesNotStallTheWalk(t *testing.T) {
	const before, unreadable, behind = "10000000-0000-4000-8000-000000000000", "20000000-0000-4000-8000-000000000000", "30000000-0000-4000-8000-000000000000"
	ctx, stack := t.Context(), rig.Own(t, local.Options{NoSweeper: true})
	for _, id := range []string{before, unreadable, behind} {
		_, err := stack.S3().PutObject(ctx, &s3.PutObjectInput{
			Bucket: &stack.Settings.FilesBucket, Key: new(topology.DocumentPrefix + id + "/file"), Body: strings.NewReader("content"),
		})
		rig.Must(t, err)
	}
	table := dynamodb.NewFromConfig(stack.Backend().AWS)
	item, err := attributevalue.MarshalMap(map[string]any{"pk": "DOC#" + unreadable, "sk": "DOC", "format": 1, "version": 1, "data": "{"})
	rig.Must(t, err)
	_, err = table.PutItem(ctx, &dynamodb.PutItemInput{TableName: &stack.Settings.Table, Item: item})
	rig.Must(t, err)
	sweep := func() store.Walk {
		rig.Must(t, stack.Sweep(ctx))
		walk, err := stack.Backend().Store.Walk(ctx, "evidence")
		rig.Must(t, err)
		return walk
	}
	end := len(stack.Backend().Files.Listings())

	if walk := sweep(); walk.After != before || !walk.Again.IsZero() {
		t.Errorf("after one failure the walk is at %+v", walk)
	}
	if walk := sweep(); walk.Source != end || walk.Again.IsZero() {
		t.Errorf("after two failures the walk is at %+v", walk)
	}

	maps.DeleteFunc(item, func(name string, _ types.AttributeValue) bool { return name != "pk" && name != "sk" })
	_, err = table.DeleteItem(ctx, &dynamodb.DeleteItemInput{TableName: &stack.Settings.Table, Key: item})
	rig.Must(t, err)
	if walk := sweep(); walk.Again.IsZero() {
		t.Error("another pass was made at once")
	}
	stack.Pass(rig.Day)
	if walk := sweep(); walk.Source != end || !walk.Again.IsZero() {
		t.Errorf("a day later the walk is at %+v", walk)
	}
}
