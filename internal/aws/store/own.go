package store

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/topology"
)

// hasOwnLists is false for the first address, whose documents from before there were members are in no such list.
// So an account of one pays for no further index.
func hasOwnLists(accountID, memberID string) bool { return memberID != "" && memberID != accountID }

// ownedBy puts an item that is listed into its member's part of that list too.
func (it item) ownedBy(o document.Owner) item {
	if hasOwnLists(o.AccountID, o.SenderID()) {
		it.OwnPK = it.ListPK + "#" + o.SenderID()
	}
	return it
}

// narrow turns a sender's query of the account's list ":list" into one of their own part. Its results still need Reaches.
func (c Caller) narrow(in *dynamodb.QueryInput) *dynamodb.QueryInput {
	list, named := in.ExpressionAttributeValues[":list"].(*types.AttributeValueMemberS)
	if named && hasOwnLists(c.Account.ID, c.OnlyOf) {
		in.IndexName = &topology.OwnIndex.Name
		in.KeyConditionExpression = new(strings.Replace(*in.KeyConditionExpression, topology.ListIndex.PartitionKey, topology.OwnIndex.PartitionKey, 1))
		in.ExpressionAttributeValues[":list"] = text(list.Value + "#" + c.OnlyOf)
	}
	return in
}
