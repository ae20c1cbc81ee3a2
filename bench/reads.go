package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/google/uuid"

	"github.com/paraph/paraph/client"
)

const (
	listPage       = 50
	itemsPerBatch  = 25
	fewDocuments   = 1000
	manyDocuments  = 10 * fewDocuments
	documentPrefix = "DOC#"
)

func readAtTenTimes(ctx context.Context, s meteredStack) ([]row, error) {
	draft, err := s.api.CreateDocument(ctx, client.File{Filename: "contract.pdf"})
	if err != nil {
		return nil, err
	}
	few, err := s.itemsReadAfterAdding(ctx, draft.DocumentID, fewDocuments-1)
	if err != nil {
		return nil, err
	}
	many, err := s.itemsReadAfterAdding(ctx, draft.DocumentID, manyDocuments-fewDocuments)
	return []row{{"read_at_10x", float64(many), float64(few), "items"}}, err
}

func (s meteredStack) itemsReadAfterAdding(ctx context.Context, id string, copies int) (int, error) {
	if err := s.copyDocument(ctx, id, copies); err != nil {
		return 0, err
	}
	if _, _, err := s.reading(ctx); err != nil {
		return 0, err
	}
	if _, err := s.api.Document(ctx, id); err != nil {
		return 0, err
	}
	page, next, err := s.api.DocumentsPage(ctx, listPage, "")
	if err != nil {
		return 0, err
	}
	if len(page) != listPage || next == "" {
		return 0, fmt.Errorf("the list has %d documents and the cursor %q", len(page), next)
	}
	_, read, err := s.reading(ctx)
	return read, err
}

// copyDocument stores a document's item again under new ids, in the same account's list.
func (s meteredStack) copyDocument(ctx context.Context, id string, copies int) error {
	table := dynamodb.NewFromConfig(s.Backend().AWS)
	original, err := table.GetItem(ctx, &dynamodb.GetItemInput{TableName: &s.Settings.Table, Key: tableItem{
		"pk": &types.AttributeValueMemberS{Value: documentPrefix + id}, "sk": &types.AttributeValueMemberS{Value: "DOC"},
	}})
	if err != nil {
		return err
	}
	puts := make([]types.WriteRequest, copies)
	for i := range puts {
		puts[i].PutRequest = &types.PutRequest{Item: tableItem(original.Item).replacing(id, uuid.NewString())}
	}
	return s.putAll(ctx, puts)
}

func (s meteredStack) putAll(ctx context.Context, puts []types.WriteRequest) error {
	table := dynamodb.NewFromConfig(s.Backend().AWS)
	for batch := range slices.Chunk(puts, itemsPerBatch) {
		out, err := table.BatchWriteItem(ctx, &dynamodb.BatchWriteItemInput{RequestItems: map[string][]types.WriteRequest{s.Settings.Table: batch}})
		if err != nil {
			return err
		}
		if len(out.UnprocessedItems) > 0 {
			return errors.New("the emulator left items unwritten")
		}
	}
	return nil
}

func (it tableItem) replacing(old, replacement string) tableItem {
	changed := tableItem{}
	for name, value := range it {
		if text := it.text(name); text != "" {
			value = &types.AttributeValueMemberS{Value: strings.ReplaceAll(text, old, replacement)}
		}
		changed[name] = value
	}
	return changed
}
