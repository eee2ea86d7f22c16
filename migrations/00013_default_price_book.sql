-- +goose Up

-- True for the one book that is used where a request names none. It is all of a book that ever changes.
ALTER TABLE price_books ADD is_default boolean NOT NULL DEFAULT false;
UPDATE price_books SET is_default = true WHERE name = 'neocloud-2026-07';
ALTER TABLE price_books ADD CONSTRAINT one_book_is_the_default EXCLUDE (is_default WITH =) WHERE (is_default) DEFERRABLE;

-- +goose Down
ALTER TABLE price_books DROP is_default;
