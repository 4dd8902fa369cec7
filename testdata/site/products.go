package site

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const pageSize = 15

func (s *Site) list(w http.ResponseWriter, r *http.Request, v view) {
	words, category := strings.ToLower(v.Query.Get("q")), v.Query.Get("category")
	found := slices.DeleteFunc(slices.Clone(s.products), func(p Product) bool {
		return !strings.Contains(strings.ToLower(p.Name), words) || category != "" && p.Category != category
	})
	number, _ := strconv.Atoi(v.Query.Get("page"))
	number = min(max(number, 1), len(found)+1)
	start, end := min((number-1)*pageSize, len(found)), min(number*pageSize, len(found))
	v.Products, v.Total = found[start:end], len(found)
	if end < len(found) {
		next := r.URL.Query()
		next.Set("page", strconv.Itoa(number+1))
		v.Next = "/products?" + next.Encode()
	}
	show(w, "list", v.titled("Products"))
}

// productPage is a handler for the product that the path names.
type productPage func(http.ResponseWriter, *http.Request, view, *Product)

func (s *Site) withProduct(next productPage) page {
	return func(w http.ResponseWriter, r *http.Request, v view) {
		i := slices.IndexFunc(s.products, func(p Product) bool { return strconv.Itoa(p.ID) == r.PathValue("id") })
		if i < 0 {
			http.NotFound(w, r)
			return
		}
		v.Product = s.products[i]
		next(w, r, v, &s.products[i])
	}
}

func detail(w http.ResponseWriter, _ *http.Request, v view, p *Product) {
	show(w, "detail", v.titled(p.Name))
}

func blankForm(w http.ResponseWriter, _ *http.Request, v view) {
	show(w, "form", v.titled("New product"))
}

func editForm(w http.ResponseWriter, _ *http.Request, v view, _ *Product) {
	show(w, "form", v.titled("Edit product"))
}

func (s *Site) create(w http.ResponseWriter, r *http.Request, v view) {
	product := Product{ID: 1000 + len(s.writes)}
	if save(w, r, v.titled("New product"), &product) {
		s.products = append(s.products, product)
	}
}

func update(w http.ResponseWriter, r *http.Request, v view, p *Product) {
	save(w, r, v.titled("Edit product"), p)
}

// save fills the product from the form, or sends the form back with its errors
// under HTTP 200, as many real sites do.
func save(w http.ResponseWriter, r *http.Request, v view, p *Product) bool {
	v.Product = Product{
		ID: p.ID, Name: r.PostFormValue("name"), Category: r.PostFormValue("category"), Price: r.PostFormValue("price"),
		Shelf: r.PostFormValue("shelf"), InStock: r.PostFormValue("in_stock") != "", Notes: r.PostFormValue("notes"),
	}
	v.Errors = map[string]string{}
	if strings.TrimSpace(v.Product.Name) == "" {
		v.Errors["name"] = "Give the product a name."
	}
	if price, err := strconv.ParseFloat(v.Product.Price, 64); err != nil || price <= 0 {
		v.Errors["price"] = "The price must be more than zero."
	}
	if len(v.Errors) > 0 {
		show(w, "form", v)
		return false
	}
	*p = v.Product
	http.Redirect(w, r, fmt.Sprintf("/products/%d", p.ID), http.StatusSeeOther)
	return true
}

func (s *Site) remove(w http.ResponseWriter, r *http.Request, v view, _ *Product) {
	s.products = slices.DeleteFunc(s.products, func(p Product) bool { return p.ID == v.Product.ID })
	http.Redirect(w, r, "/products", http.StatusSeeOther)
}
