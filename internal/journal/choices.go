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

// Forget drops the answer to a question.
func (j *Journal) Forget(question string) error {
	return j.write(false, func() error {
		_, err := j.db.Exec(`DELETE FROM choices WHERE question = ?`, question)
		return err
	})
}

// ForgetOrigin drops all that was remembered for an origin, with which each question begins, or with "" for any. It returns how many answers that were.
func (j *Journal) ForgetOrigin(origin string) (count int64, _ error) {
	err := j.write(true, func() error {
		result, err := j.db.Exec(`DELETE FROM choices WHERE ?1 = '' OR instr(question, ?1 || ' ') = 1`, origin)
		if err == nil {
			count, err = result.RowsAffected()
		}
		return err
	})
	return count, err
}
