package main

import (
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"
	"gorm.io/gorm"
)

func (s *server) bookRoutes(r chi.Router) {
	r.Post("/", s.addBook)
	r.Get("/", s.listBooks)
	r.Put("/{bookID:[0-9]+}/status", s.setStatus)
	r.Delete("/{bookID:[0-9]+}", s.removeBook)
}

// ownBooks begins a query for those of the member who asks.
func (s *server) ownBooks(r *http.Request) *gorm.DB {
	return s.db.Where("shelf_id IN (?)", s.ownShelves(r).Select("id"))
}

func (s *server) findBook(r *http.Request) (book Book, err error) {
	err = s.ownBooks(r).Take(&book, "id = ?", chi.URLParam(r, "bookID")).Error
	return book, err
}

type newBook struct {
	ShelfID uint   `json:"shelf_id" validate:"required"`
	Title   string `json:"title" validate:"required,max=200"`
	Pages   int    `json:"pages" validate:"gte=4"`
}

func (s *server) addBook(w http.ResponseWriter, r *http.Request) {
	var given newBook
	if !decode(w, r, &given) || failed(w, s.ownShelves(r).Take(&Shelf{}, given.ShelfID).Error) {
		return
	}
	book := Book{ShelfID: given.ShelfID, Title: given.Title, PageCount: given.Pages, Status: "unread"}
	if !failed(w, s.db.Create(&book).Error) {
		respond(w, http.StatusCreated, book)
	}
}

func (s *server) listBooks(w http.ResponseWriter, r *http.Request) {
	query := s.ownBooks(r).Order("page_count, title")
	if pages, err := strconv.Atoi(r.URL.Query().Get("max_pages")); err == nil {
		query = query.Where("page_count <= ?", pages)
	}
	var books []Book
	if !failed(w, query.Find(&books).Error) {
		respond(w, http.StatusOK, books)
	}
}

func (s *server) setStatus(w http.ResponseWriter, r *http.Request) {
	var given struct {
		Status string `json:"status" validate:"oneof=reading finished unread"`
	}
	if !decode(w, r, &given) {
		return
	}
	book, err := s.findBook(r)
	if !failed(w, err) && !failed(w, s.db.Model(&book).Update("status", given.Status).Error) {
		respond(w, http.StatusOK, book)
	}
}

func (s *server) removeBook(w http.ResponseWriter, r *http.Request) {
	book, err := s.findBook(r)
	if !failed(w, err) && !failed(w, s.db.Delete(&book).Error) {
		w.WriteHeader(http.StatusNoContent)
	}
}
