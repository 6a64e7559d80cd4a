from django import template

from comparator.reports.table import for_people, is_number, magnitude

register = template.Library()
register.filter(for_people)
register.filter(is_number)
register.filter(magnitude)
register.filter("at", lambda mapping, key: mapping.get(key))
