package rig

import (
	"net/http"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// Save posts a change to the signer's saved entries.
func (l Link) Save(fields ...J) *Response {
	l.t.Helper()
	return Request(l.t, http.MethodPost, l.URL+"/entries", J{"fields": append([]J{}, fields...)}, "Accept-Language", "en")
}

// Saved reads the signer's saved entries.
func (l Link) Saved() *Response {
	l.t.Helper()
	return Request(l.t, http.MethodGet, l.URL+"/entries", nil, "Accept", "application/json", "Accept-Language", "en")
}

// EntryItems returns how many items the table holds for the saved entries of a document's signers.
func (s *Stack) EntryItems(documentID string) int {
	s.t.Helper()
	out, err := dynamodb.NewFromConfig(s.Backend().AWS).Query(s.t.Context(), &dynamodb.QueryInput{
		TableName: &s.Settings.Table, ConsistentRead: new(true), KeyConditionExpression: new("pk = :pk AND begins_with(sk, :kind)"),
		ExpressionAttributeValues: map[string]types.AttributeValue{
			":pk": &types.AttributeValueMemberS{Value: "DOC#" + documentID}, ":kind": &types.AttributeValueMemberS{Value: "ENTRIES"},
		},
	})
	Must(s.t, err)
	return len(out.Items)
}
