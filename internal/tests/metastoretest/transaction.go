package metastoretest

import (
	"slices"
	"strconv"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"
)

// Transaction is a write to one transactional table, as Hive would make it.
type Transaction struct {
	// WriteID is the number in the names of its folders: the transaction's own in Hive 2, and later one of the table's.
	WriteID int64

	server *Server
	id     int64
	table  string
	state  api.TxnState
}

// Begin opens a transaction on a table, given by its full name.
func (s *Server) Begin(table string) *Transaction {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	txn := &Transaction{server: s, id: int64(len(s.store.transactions)) + 1, table: table, state: api.TxnState_OPEN}
	s.store.transactions = append(s.store.transactions, txn)
	for _, other := range s.store.transactions {
		if other.table == table || s.store.version == Hive2 {
			txn.WriteID++
		}
	}
	return txn
}

// Commit makes the write visible.
func (t *Transaction) Commit() { t.end(api.TxnState_COMMITTED) }

// Abort gives the write up.
func (t *Transaction) Abort() { t.end(api.TxnState_ABORTED) }

func (t *Transaction) end(state api.TxnState) {
	t.server.mutex.Lock()
	defer t.server.mutex.Unlock()
	t.state = state
}

func (s *store) uncommitted() []*Transaction {
	return slices.DeleteFunc(slices.Clone(s.transactions), func(t *Transaction) bool { return t.state == api.TxnState_COMMITTED })
}

// setBit sets bit i of a Java BitSet.
func setBit(bits []byte, i int) []byte {
	for len(bits) <= i/8 {
		bits = append(bits, 0)
	}
	bits[i/8] |= 1 << (i % 8)
	return bits
}

func (s *store) getOpenTxns(_ *api.ThriftHiveMetastoreGetOpenTxnsArgs, r *api.ThriftHiveMetastoreGetOpenTxnsResult) error {
	r.Success = &api.GetOpenTxnsResponse{TxnHighWaterMark: int64(len(s.transactions))}
	for i, txn := range s.uncommitted() {
		r.Success.OpenTxns = append(r.Success.OpenTxns, txn.id)
		if txn.state == api.TxnState_ABORTED {
			r.Success.AbortedBits = setBit(r.Success.AbortedBits, i)
		}
	}
	return nil
}

func (s *store) getOpenTxnsInfo(_ *api.ThriftHiveMetastoreGetOpenTxnsInfoArgs, r *api.ThriftHiveMetastoreGetOpenTxnsInfoResult) error {
	r.Success = &api.GetOpenTxnsInfoResponse{TxnHighWaterMark: int64(len(s.transactions))}
	for _, txn := range slices.Backward(s.uncommitted()) { // Hive promises no order
		r.Success.OpenTxns = append(r.Success.OpenTxns, &api.TxnInfo{ID: txn.id, State: txn.state})
	}
	return nil
}

// getValidWriteIDs goes by the client's list of transactions, not by their present states.
func (s *store) getValidWriteIDs(a *api.ThriftHiveMetastoreGetValidWriteIdsArgs, r *api.ThriftHiveMetastoreGetValidWriteIdsResult) error {
	r.Success = &api.GetValidWriteIdsResponse{}
	for _, table := range a.Rqst.FullTableNames {
		list, ok := parseTxnList(a.Rqst.GetValidTxnList())
		if !ok {
			return &api.MetaException{Message: "the list of valid transactions is missing or malformed"}
		}
		r.Success.TblValidWriteIds = append(r.Success.TblValidWriteIds, s.validWriteIDs(table, list))
	}
	return nil
}

func (s *store) validWriteIDs(table string, list txnList) *api.TableValidWriteIds {
	ids := &api.TableValidWriteIds{FullTableName: table}
	for _, txn := range s.transactions {
		if txn.table != table || txn.id > list.highWaterMark {
			continue
		}
		ids.WriteIdHighWaterMark = txn.WriteID
		id := strconv.FormatInt(txn.id, 10)
		if slices.Contains(list.aborted, id) {
			ids.AbortedBits = setBit(ids.AbortedBits, len(ids.InvalidWriteIds))
		}
		if slices.Contains(list.aborted, id) || slices.Contains(list.open, id) {
			ids.InvalidWriteIds = append(ids.InvalidWriteIds, txn.WriteID)
		}
	}
	return ids
}

// txnList is Hive's ValidReadTxnList.
type txnList struct {
	highWaterMark int64
	open, aborted []string
}

// parseTxnList reads highWaterMark:leastOpen:open,…:aborted,….
func parseTxnList(text string) (list txnList, ok bool) {
	parts := strings.Split(text, ":")
	if len(parts) != 4 {
		return txnList{}, false
	}
	highWaterMark, err := strconv.ParseInt(parts[0], 10, 64)
	return txnList{highWaterMark, strings.Split(parts[2], ","), strings.Split(parts[3], ",")}, err == nil
}
