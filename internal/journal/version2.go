package journal

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// toRecords makes version 2, in which each action is a record and the place in the contract is a cursor.
// It works on plain JSON, so that it stays as it is when the types change.
func toRecords(tx *sql.Tx) error {
	if _, err := tx.Exec(`ALTER TABLE events ADD COLUMN records TEXT`); err != nil {
		return err
	}
	// Version 1 remembered choices that likeness alone had made, and kept two bytes of a hash of the secrets.
	if _, err := tx.Exec(`DELETE FROM choices; UPDATE tasks SET digest = substr(digest, 1, 64)`); err != nil {
		return err
	}
	// Only a task's last progress is ever read.
	rows, err := tx.Query(`SELECT max(seq), progress FROM events WHERE progress IS NOT NULL GROUP BY task`)
	if err != nil {
		return err
	}
	defer rows.Close()
	last := map[int64][]byte{}
	for rows.Next() {
		var seq int64
		var progress []byte
		if err := rows.Scan(&seq, &progress); err != nil {
			return err
		}
		last[seq] = progress
	}
	if err := rows.Err(); err != nil {
		return err
	}
	for seq, old := range last {
		var first firstProgress
		var kept object
		if decode(old, &first) != nil || decode(old, &kept) != nil {
			continue // it was damaged before, and is reported as that when its task is asked for
		}
		progress, records := first.convert(kept)
		if _, err := tx.Exec(`UPDATE events SET progress = ?, records = ? WHERE seq = ?`, encode(progress), encode(records), seq); err != nil {
			return err
		}
	}
	return nil
}

type object = map[string]any

func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // ids need all their 64 bits
	return decoder.Decode(into)
}

func encode(value any) string {
	data, _ := json.Marshal(value) // it came from JSON
	return string(data)
}

// firstProgress is what version 2 changes of a task's progress.
type firstProgress struct {
	Started bool
	Done    int
	Pending object
	Asides  map[string]int
	Trail   object
}

func cursor(list string, index int) []object { return []object{{"list": list, "index": index}} }

func (old firstProgress) convert(progress object) (object, []object) {
	records := []object{}
	add := func(r object) {
		r["n"], r["attempt"] = len(records)+1, len(records)+1
		records = append(records, r)
	}
	var here []object
	if old.Started {
		here = cursor("steps", old.Done)
	}
	move := func(value any) any {
		m, ok := value.(object)
		if !ok {
			return nil
		}
		if chosen, ok := m["chosen"].(object); ok {
			sending, _ := chosen["sending"].(object)
			m["decision"], m["signalled"] = chosen, sending["effect"]
		}
		m["cursor"] = here
		delete(m, "chosen")
		return m
	}

	for _, key := range slices.Sorted(maps.Keys(old.Asides)) {
		index, _ := strconv.Atoi(key) // it was a number
		for range old.Asides[key] {
			add(object{"cursor": cursor("whenever", index), "for": "whenever", "class": "commit", "outcome": "done"})
		}
	}
	// Goal mode counted its edits, to know whether there had been one since it sent something.
	sent, _ := old.Trail["sent"].([]any)
	for i, each := range sent {
		sending, _ := each.(object)
		add(object{"class": "commit", "effect": "submit", "outcome": "done", "move": object{"decision": object{"sending": sending}}})
		next := old.Trail
		if i+1 < len(sent) {
			next, _ = sent[i+1].(object)
		}
		if sending["edits"] != next["edits"] {
			add(object{"class": "set", "outcome": "done"})
		}
	}
	if r := old.Pending; r != nil {
		r["move"], r["cursor"], r["class"] = move(r["move"]), here, "set"
		if r["once"] == true {
			r["class"] = "commit"
		}
		delete(r, "once")
		add(r)
	}
	if trail := old.Trail; trail != nil {
		progress["memory"] = object{"goal": trail["goal"], "turns": trail["turns"], "count": trail["count"], "used": trail["used"], "held": move(trail["held"])}
	}
	progress["cursor"], progress["route"] = here, progress["way"]
	for _, key := range []string{"started", "done", "pending", "way", "asides", "trail"} {
		delete(progress, key)
	}
	return progress, records
}
