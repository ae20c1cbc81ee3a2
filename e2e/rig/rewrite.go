package rig

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// Rewrite replaces text in a document's items, as someone who can write to the table could.
func (s *Stack) Rewrite(doc *Document, old, replacement string) {
	table := dynamodb.NewFromConfig(s.Backend().AWS)
	out, err := table.Query(s.t.Context(), &dynamodb.QueryInput{
		TableName: &s.Settings.Table, KeyConditionExpression: new("pk = :pk"),
		ExpressionAttributeValues: map[string]types.AttributeValue{":pk": &types.AttributeValueMemberS{Value: "DOC#" + doc.ID}},
	})
	Must(s.t, err)
	for _, item := range out.Items {
		if data, ok := item["data"].(*types.AttributeValueMemberS); ok {
			data.Value = strings.ReplaceAll(data.Value, old, replacement)
			_, err := table.PutItem(s.t.Context(), &dynamodb.PutItemInput{TableName: &s.Settings.Table, Item: item})
			Must(s.t, err)
		}
	}
}
