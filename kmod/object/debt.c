// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What tenants owe their caps when their last queue on a device has gone. A
 * program that makes a new queue, or starts a new process, for each task would
 * otherwise never pay for an overrun. The device may go too, so a debt names it
 * by its key. Time repays a debt, so one that is paid is freed when next seen.
 */
#include <linux/hashtable.h>

#include "debt.h"
#include "kmod/lock.h"

/* For one user, or one cgroup. Past this, the smallest debts are merged. */
#define DEBTS_MAX 64

/**
 * struct xs_kdebt - a debt, with who owes it; xs_mutex
 * @link: in the table of debts, by its payer
 * @debtor: who owes it
 * @debt: how much
 */
struct xs_kdebt {
	struct hlist_node link;
	struct xs_debtor debtor;
	struct xs_cap_debt debt;
};

/* Under xs_mutex. */
static DEFINE_HASHTABLE(debts, 6);

/* Whose limit a debt counts towards. A user can make any number of cgroups. */
static u64 payer_of(const struct xs_debtor *debtor)
{
	if (uid_valid(debtor->account))
		return BIT_ULL(63) | __kuid_val(debtor->account);
	return debtor->cgroup_id;
}

static void debt_free(struct xs_kdebt *kd)
{
	hash_del(&kd->link);
	kfree(kd);
}

static struct xs_kdebt *debt_find(const struct xs_debtor *debtor)
{
	u64 payer = payer_of(debtor), now = ktime_get_ns();
	struct hlist_node *next;
	struct xs_kdebt *kd;

	lockdep_assert_held(&xs_mutex);

	hash_for_each_possible_safe(debts, kd, next, link, payer) {
		if (kd->debt.until <= now)
			debt_free(kd);
		else if (payer_of(&kd->debtor) == payer &&
			 kd->debtor.cgroup_id == debtor->cgroup_id &&
			 !strcmp(kd->debtor.key, debtor->key))
			return kd;
	}
	return NULL;
}

/* A merged debt has no key, and is owed wherever its payer goes. */
static bool is_merged(const struct xs_kdebt *kd)
{
	return !kd->debtor.key[0];
}

/*
 * Anyone can make up devices and run up debts there at no cost, so to forget a
 * debt for lack of room would let a tenant shed the one that matters.
 */
static void make_room(u64 payer)
{
	struct xs_kdebt *kd, *least = NULL, *merged = NULL;
	unsigned int count = 0;

	hash_for_each_possible(debts, kd, link, payer) {
		if (payer_of(&kd->debtor) != payer)
			continue;
		if (is_merged(kd)) {
			merged = kd;
			continue;
		}
		count++;
		if (!least || kd->debt.until < least->debt.until)
			least = kd;
	}
	if (count < DEBTS_MAX)
		return;
	if (merged) {
		xs_cap_debt_raise(&merged->debt, least->debt);
		debt_free(least);
	} else {
		least->debtor.key[0] = '\0';
	}
}

/* If there is no memory, the debt is forgiven. */
void xs_debt_record(const struct xs_debtor *debtor, struct xs_cap_debt debt)
{
	struct xs_kdebt *kd;

	if (debt.until <= ktime_get_ns())
		return;

	kd = debt_find(debtor);
	if (!kd) {
		make_room(payer_of(debtor));
		kd = xs_zalloc_locked(sizeof(*kd));
		if (!kd)
			return;
		kd->debtor = *debtor;
		hash_add(debts, &kd->link, payer_of(debtor));
	}
	xs_cap_debt_raise(&kd->debt, debt);
}

struct xs_cap_debt xs_debt_of(const struct xs_debtor *debtor)
{
	const struct xs_kdebt *kd = debt_find(debtor);
	struct xs_cap_debt debt = kd ? kd->debt : (struct xs_cap_debt){};
	u64 payer = payer_of(debtor);

	hash_for_each_possible(debts, kd, link, payer) {
		if (payer_of(&kd->debtor) == payer && is_merged(kd))
			xs_cap_debt_raise(&debt, kd->debt);
	}
	return debt;
}

void xs_debts_exit(void)
{
	struct hlist_node *next;
	struct xs_kdebt *kd;
	int bucket;

	hash_for_each_safe(debts, bucket, next, kd, link)
		debt_free(kd);
}
