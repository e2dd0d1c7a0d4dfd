package journal

// ReleaseKey lets a task's idempotency key be used again. The task itself is kept.
func (j *Journal) ReleaseKey(id string) error {
	return j.write(false, func() error {
		_, err := j.db.Exec(`UPDATE tasks SET key = NULL WHERE id = ?`, id)
		return err
	})
}
