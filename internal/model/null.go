package model

// OrNil turns a zero value, which stands for a missing one, into the nil that JSON and SQL write as null.
func OrNil[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
