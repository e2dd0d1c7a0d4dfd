package journal

import "time"

// Remember keeps the answer to a question of meaning, once it has proved right.
func (j *Journal) Remember(question string, answer []byte) error {
	return j.write(false, func() error {
		_, err := j.db.Exec(`INSERT OR REPLACE INTO choices VALUES (?, ?, ?)`, question, string(answer), time.Now().UnixMilli())
		return err
	})
}

// Recall returns what was remembered for a question, or nil.
func (j *Journal) Recall(question string) (answer []byte) {
	// Without an answer the question is simply asked again.
	_ = j.db.QueryRow(`SELECT answer FROM choices WHERE question = ?`, question).Scan(&answer)
	return answer
}
