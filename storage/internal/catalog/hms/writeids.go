package hms

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// ValidWriteIDs describes the writes to a transactional table at this moment.
func (c *Catalog) ValidWriteIDs(ctx context.Context, table *meta.Table) (meta.WriteIDs, error) {
	m := c.newClient()
	defer m.close()
	_, err := m.GetValidWriteIds(ctx, &api.GetValidWriteIdsRequest{ValidTxnList: new("")}) // of no table
	if isUnknownMethod(err) {
		return m.transactionIDs(ctx)
	}
	if err != nil {
		return meta.WriteIDs{}, err
	}
	return m.writeIDs(ctx, table)
}

// transactionIDs serves Hive 2, which numbers folders by transaction. Its get_open_txns would not tell the aborted ones
// from the open, and has a form that the generated client cannot read.
func (m *client) transactionIDs(ctx context.Context) (meta.WriteIDs, error) {
	response, err := m.GetOpenTxnsInfo(ctx)
	if err != nil {
		return meta.WriteIDs{}, err
	}
	ids := meta.WriteIDs{HighWaterMark: response.TxnHighWaterMark}
	for _, txn := range response.OpenTxns {
		if txn.State == api.TxnState_ABORTED {
			ids.Aborted = append(ids.Aborted, txn.ID)
		} else {
			ids.Open = append(ids.Open, txn.ID)
		}
	}
	slices.Sort(ids.Open)
	slices.Sort(ids.Aborted)
	return ids, nil
}

// writeIDs serves Hive 3 and 4, which number each table's writes. Hive 3 must be told which transactions to count.
func (m *client) writeIDs(ctx context.Context, table *meta.Table) (meta.WriteIDs, error) {
	open, err := m.GetOpenTxns(ctx)
	if err != nil {
		return meta.WriteIDs{}, err
	}
	transactions := decodeIDs(open.TxnHighWaterMark, open.OpenTxns, open.AbortedBits)
	response, err := m.GetValidWriteIds(ctx, &api.GetValidWriteIdsRequest{
		FullTableNames: []string{table.FullName()},
		ValidTxnList:   new(validTxnList(transactions)),
	})
	if err != nil {
		return meta.WriteIDs{}, err
	}
	if len(response.TblValidWriteIds) != 1 {
		return meta.WriteIDs{}, fmt.Errorf("the metastore at %s gave no write ids for %s", m.address, table.FullName())
	}
	writes := response.TblValidWriteIds[0]
	ids := decodeIDs(writes.WriteIdHighWaterMark, writes.InvalidWriteIds, writes.AbortedBits)
	ids.Transactions = &transactions
	return ids, nil
}

// decodeIDs splits the ids that are not committed by a Java BitSet, whose bit i is set if the i-th was aborted.
func decodeIDs(highWaterMark int64, uncommitted []int64, abortedBits []byte) meta.WriteIDs {
	ids := meta.WriteIDs{HighWaterMark: highWaterMark}
	for i, id := range uncommitted {
		if i/8 < len(abortedBits) && abortedBits[i/8]>>(i%8)&1 == 1 {
			ids.Aborted = append(ids.Aborted, id)
		} else {
			ids.Open = append(ids.Open, id)
		}
	}
	slices.Sort(ids.Open)
	slices.Sort(ids.Aborted)
	return ids
}

// validTxnList spells transactions as Hive's ValidReadTxnList does, such as 9:4:4,7:5.
func validTxnList(ids meta.WriteIDs) string {
	leastOpen := slices.Min(append([]int64{math.MaxInt64}, ids.Open...))
	return fmt.Sprintf("%d:%d:%s:%s", ids.HighWaterMark, leastOpen, joinIDs(ids.Open), joinIDs(ids.Aborted))
}

func joinIDs(ids []int64) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.FormatInt(id, 10)
	}
	return strings.Join(texts, ",")
}
