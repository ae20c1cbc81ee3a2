package table

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"

	"github.com/paraph/paraph/internal/local/awsjson"
	"github.com/paraph/paraph/internal/local/journal"
)

// reading has every member that a plain read can have.
type reading struct {
	TableName, IndexName      string
	Key, ExclusiveStartKey    texts
	KeyConditionExpression    string
	ExpressionAttributeNames  map[string]string
	ExpressionAttributeValues texts
	ScanIndexForward          *bool
	Limit                     int
	ConsistentRead            bool
	ReturnConsumedCapacity    string
}

// read answers a plain read. It reports false for any other, and for one that is wrong.
func (ts *Tables) read(operation string, body []byte) (_ awsjson.Answer, plain bool, _ error) {
	var r reading
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if plain = decoder.Decode(&r) == nil; !plain {
		return awsjson.Answer{}, false, nil
	}
	ts.mu.RLock()
	defer ts.mu.RUnlock()
	t := ts.tables[r.TableName]
	if t == nil || t.indexes[r.IndexName] == nil {
		answer, err := ts.kumo(TargetPrefix+operation, body) // its refusal needs no items
		return answer, true, err
	}
	if operation == "GetItem" {
		id, complete := t.id(r.Key)
		answer := []byte("{}")
		if item := ts.journal.Get(id); item != nil {
			answer = bytes.Join([][]byte{[]byte(`{"Item":`), item, []byte("}")}, nil)
		}
		return awsjson.Answer{Status: http.StatusOK, Body: answer}, complete && len(r.Key) == len(t.schema), nil
	}
	x, within := t.indexes[r.IndexName], bounds{"", afterAll}
	if operation == "Query" {
		if within, plain = r.bounds(x.keys); !plain {
			return awsjson.Answer{}, false, nil
		}
	}
	answer, err := ts.page(x, within, r)
	return answer, true, err
}

// afterAll sorts after any text, since UTF-8 has no such byte.
const afterAll = "\xff"

// bounds are the positions from low up to, and without, high.
type bounds struct{ low, high string }

var keyCondition = regexp.MustCompile(
	`^([#\w]+) = (:\w+)(?: AND (?:begins_with\(([#\w]+), ?(:\w+)\)|([#\w]+) (=|<|<=|>|>=|BETWEEN) (:\w+)(?: AND (:\w+))?))?$`)

func (r reading) bounds(keys Schema) (_ bounds, plain bool) {
	parts := keyCondition.FindStringSubmatch(r.KeyConditionExpression)
	if parts == nil {
		return bounds{}, false
	}
	plain = true
	value := func(key int, name, placeholder string) string {
		text := r.ExpressionAttributeValues[placeholder].S
		if text == nil || key >= len(keys) || keys[key].AttributeName != cmp.Or(r.ExpressionAttributeNames[name], name) {
			plain = false
			return ""
		}
		return *text
	}
	partition := journal.Key(value(0, parts[1], parts[2]))
	within := bounds{partition, partition + afterAll}
	if parts[3] != "" {
		start := partition + journal.Start(value(1, parts[3], parts[4]))
		within = bounds{start, start + afterAll}
	}
	if operator := parts[6]; operator != "" {
		first := partition + journal.Key(value(1, parts[5], parts[7]))
		last := partition + journal.Key(value(1, parts[5], cmp.Or(parts[8], parts[7]))) + afterAll
		within = map[string]bounds{
			"=": {first, last}, "BETWEEN": {first, last},
			"<": {within.low, first}, "<=": {within.low, last},
			">": {last, within.high}, ">=": {first, within.high},
		}[operator]
		plain = plain && (operator == "BETWEEN") == (parts[8] != "")
	}
	return within, plain
}

func (ts *Tables) page(x *index, within bounds, r reading) (awsjson.Answer, error) {
	forward := r.ScanIndexForward == nil || *r.ScanIndexForward
	if r.ExclusiveStartKey != nil {
		start, complete := x.order.position(r.ExclusiveStartKey)
		switch {
		case !complete:
			return invalid("The provided starting key is invalid"), nil
		case forward:
			within.low = max(within.low, start+afterAll)
		default:
			within.high = min(within.high, start)
		}
	}
	page := struct {
		Items               []json.RawMessage
		Count, ScannedCount int
		LastEvaluatedKey    texts `json:",omitempty"`
	}{Items: []json.RawMessage{}}
	take := func(next row) bool {
		if next.position == within.high {
			return !forward // a descent starts on the bound
		}
		if next.position < within.low || next.position > within.high {
			return false
		}
		if r.Limit > 0 && len(page.Items) == r.Limit {
			page.LastEvaluatedKey = x.order.of(textsOf(page.Items[r.Limit-1]))
			return false
		}
		page.Items = append(page.Items, ts.journal.Get(next.id))
		return true
	}
	if forward {
		x.rows.AscendGreaterOrEqual(row{position: within.low}, take)
	} else {
		x.rows.DescendLessOrEqual(row{position: within.high}, take)
	}
	page.Count, page.ScannedCount = len(page.Items), len(page.Items)
	return awsjson.Success(page)
}
